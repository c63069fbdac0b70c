"""MCP wiring, dispatch and the envelope."""
