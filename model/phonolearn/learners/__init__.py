"""The learners, and the analysis that they all return."""
