"""Generated languages, and scores against known answers."""
