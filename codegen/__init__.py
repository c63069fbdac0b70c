"""Turns specs/ into generated/, docs/reference/ and the README's tool reference."""
