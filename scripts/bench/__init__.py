"""The parts of scripts/benchmarks.py."""
