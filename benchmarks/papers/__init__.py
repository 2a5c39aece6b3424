"""Measures the two papers' tables again: `python -m benchmarks.papers DATA`."""
