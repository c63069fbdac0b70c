"""ILSpy's engine, run in a worker process so that a crash or a hang cannot take the server with it."""
