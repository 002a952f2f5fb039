"""Segments: their spelling, their features, and a language's inventory of them."""
