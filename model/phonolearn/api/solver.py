"""The solver's names that `phonolearn` offers too."""

from phonosolver import (
    Backend,
    Demotion,
    LinearProgram,
    Ordering,
    PhonoError,
    Point,
    Ranking,
    Sampler,
    Solution,
    Status,
    Support,
    Weights,
)  # fmt: skip

__all__ = [
    "Backend", "Demotion", "LinearProgram", "Ordering", "PhonoError", "Point", "Ranking", "Sampler",
    "Solution", "Status", "Support", "Weights",
]  # fmt: skip
