"""McCarthy's Free-Ride Learning Algorithm."""
