"""Stack traces as people paste them, tied back to methods and source."""
