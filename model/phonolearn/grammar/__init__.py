"""What a grammar is a grammar of: GEN, the constraints and the P-Map."""
