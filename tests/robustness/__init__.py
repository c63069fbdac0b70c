"""Bad input, crafted input, concurrency, and the sweep and fuzz commands."""
