"""Predicts where compiled code fails against other versions of its dependencies."""
