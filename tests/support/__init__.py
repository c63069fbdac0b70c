"""Helpers that tests share. Fixtures are in tests/conftest.py."""
