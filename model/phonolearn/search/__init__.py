"""Exact search over all the candidates that GEN allows."""
