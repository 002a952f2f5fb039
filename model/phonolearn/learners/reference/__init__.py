"""Driscoll's learner, as the paper describes it."""
