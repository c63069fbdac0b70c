"""Evaluating and assigning at a stop."""
