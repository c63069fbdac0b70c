"""One thin module per file of specs/tools/: request model in, result model out. A package holds its own helpers."""
