"""One stop, and its frames."""
