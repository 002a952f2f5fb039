"""The joint learner: morphemes, underlying forms, constraints and weights together."""
