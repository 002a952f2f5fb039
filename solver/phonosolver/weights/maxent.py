"""Maximum entropy grammars (Goldwater & Johnson 2003), for outputs that vary."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy.optimize import LinearConstraint, minimize

from phonosolver.arrays import Floats
from phonosolver.errors import PhonoError
from phonosolver.orderings import ordering_rows
from phonosolver.tableaux import Tableaux

FLAT_SIGMA = 1000.0
"""A prior too wide to matter, which still keeps the weights finite for categorical data."""


class MaxEnt(NamedTuple):
    """Weights, [constraints]; each candidate's predicted share; and the data's log-likelihood."""

    weights: Floats
    predicted: Floats
    log_likelihood: float
    converged: bool


def maxent(
    tableaux: Tableaux,
    mu: ArrayLike = 0.0,
    sigma: ArrayLike = FLAT_SIGMA,
    softness: float | None = None,
) -> MaxEnt:
    """The likeliest weights that are not negative, under a Gaussian prior on each.

    The orderings are hard inequalities, higher >= lower, unless `softness` is given. Then each is
    a prior that data can overcome: it costs (shortfall / softness)² / 2, where the shortfall is
    how far higher falls short of lower + 1.
    """
    marks, counts = tableaux.violations.astype(float), tableaux.frequencies
    starts, owners = tableaux.starts[:-1], tableaux.owners
    means, spreads = (np.full(marks.shape[1], value, float) for value in (mu, sigma))
    if not (
        np.isfinite(means).all() and (spreads > 0).all() and (softness is None or softness > 0)
    ):
        raise PhonoError("mu must be a number, and sigma and softness must be above 0")
    if not counts.any():
        raise PhonoError("no candidate has a frequency, so there is nothing to fit")
    totals = np.add.reduceat(counts, starts)[owners]
    orderings = ordering_rows(tableaux.constraints, tableaux.orderings).astype(float)

    def log_shares(weights: Floats) -> Floats:
        harmony = -(marks @ weights)
        harmony -= np.maximum.reduceat(harmony, starts)[owners]
        return np.asarray(harmony - np.log(np.add.reduceat(np.exp(harmony), starts))[owners])

    def loss(weights: Floats) -> tuple[float, Floats]:
        logs, off = log_shares(weights), (weights - means) / spreads
        value = off @ off / 2 - counts @ logs
        gradient = off / spreads + (counts - totals * np.exp(logs)) @ marks
        if softness is not None:
            short = np.maximum(1 - orderings @ weights, 0) / softness
            value, gradient = value + short @ short / 2, gradient - short @ orderings / softness
        return value / counts.sum(), gradient / counts.sum()

    start, bounds = np.maximum(means, 0), [(0, None)] * marks.shape[1]
    if softness is None and len(orderings):
        hard = LinearConstraint(orderings, 0, np.inf)
        found = minimize(
            loss,
            start,
            jac=True,
            bounds=bounds,
            constraints=hard,
            method="SLSQP",
            tol=1e-13,
            options={"maxiter": 5000},
        )
    else:
        found = minimize(loss, start, jac=True, bounds=bounds, method="L-BFGS-B", tol=1e-12)
    weights = np.maximum(found.x, 0)
    logs = log_shares(weights)
    # The line search also reports failure at an optimum that rounding keeps it from improving.
    slope = np.where(weights > 0, np.abs(gradient := loss(weights)[1]), -gradient)
    converged = bool(found.success or slope.max() < 1e-5)
    return MaxEnt(weights, np.exp(logs), float(counts @ logs), converged)
