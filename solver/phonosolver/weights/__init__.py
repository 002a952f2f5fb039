"""Backends that find Harmonic Grammar weights."""
