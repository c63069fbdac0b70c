"""netcoredbg: the wire, and one typed method for each request."""
