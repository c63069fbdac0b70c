"""The exception at a stop, and what was null."""
