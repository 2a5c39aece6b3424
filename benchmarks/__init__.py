"""Measures every figure in the docs: `python -m benchmarks DATA`."""
