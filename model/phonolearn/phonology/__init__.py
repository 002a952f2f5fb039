"""Segments, candidates, constraints, GEN and the exact search over it."""
