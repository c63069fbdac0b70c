"""One thin module per file of specs/tools/: request model in, result model out."""
