"""Run them all with `python -m benchmarks`. docs/limits.md gives the method and the figures."""
