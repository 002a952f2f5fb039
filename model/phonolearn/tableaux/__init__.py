"""Grammars and typologies for candidates that are listed."""
