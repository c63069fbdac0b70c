"""The benchmark: `python -m tests.bench`. Each bench_*.py module has `measure(options)`, which yields rows."""
