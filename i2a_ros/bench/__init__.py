"""Benchmark suites, their scoring and their tables."""
