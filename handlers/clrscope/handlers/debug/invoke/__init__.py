"""Calls one method of an assembly in a small host process."""
