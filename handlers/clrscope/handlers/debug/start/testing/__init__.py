"""From a test's name to the runner that runs it, and to its results."""
