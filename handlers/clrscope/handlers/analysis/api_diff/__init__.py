"""Compares the public API of two versions of an assembly."""
