"""Searches of a scope: callers, references, subtypes, extensions and strings."""
