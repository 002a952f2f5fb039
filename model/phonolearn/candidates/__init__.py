"""Inputs and candidates, one at a time and as arrays."""
