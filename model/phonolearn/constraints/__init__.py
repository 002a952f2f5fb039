"""The notation, and the constraints that it is compiled to."""
