"""From words or pairs to an analysis."""
