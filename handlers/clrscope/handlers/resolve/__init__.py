"""Turns text into a path, project, package, assembly, type or member, for inspection and debugging alike."""
