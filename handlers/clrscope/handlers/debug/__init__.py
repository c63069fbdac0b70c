"""Debugging through netcoredbg. Everything here runs on the event loop unless it says that it blocks."""
