"""MCP wiring, dispatch and the command line."""
