"""Evaluates a project: with the real MSBuild, or by reading its XML when that cannot be done."""
