"""The hand-written logic behind the generated stubs. Layers: docs/architecture.md."""
