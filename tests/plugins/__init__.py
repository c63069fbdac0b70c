"""Pytest fixtures, one module per area. tests/conftest.py loads them all."""
