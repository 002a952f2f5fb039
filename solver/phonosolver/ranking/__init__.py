"""Optimality Theory rankings, on a graph of ranking conditions."""
