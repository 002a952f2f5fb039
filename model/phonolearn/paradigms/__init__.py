"""Filling the gaps of a paradigm table."""
