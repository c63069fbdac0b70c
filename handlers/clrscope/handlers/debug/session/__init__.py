"""Sessions, the run of one process in each, and their steps and reports."""
