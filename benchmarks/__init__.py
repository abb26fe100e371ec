"""Speed and accuracy beside peers. `python -m benchmarks DATA` runs them all."""
