"""Maximum entropy grammars (Goldwater & Johnson 2003), for outputs that vary."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy.linalg import null_space
from scipy.optimize import minimize, nnls

from phonosolver.arrays import Floats, Ints
from phonosolver.errors import PhonoError
from phonosolver.space import Observations
from phonosolver.threads import one_thread

FLAT_SIGMA = 1000.0
"""A prior too wide to matter, which still keeps the weights finite for categorical data."""
_PRECISION = 1e-5
_MOST_STEPS, _LONGEST_STEP, _OVERSHOOT = 300, 10, 0.1


class MaxEnt(NamedTuple):
    """Weights, [constraints], and the data's log-likelihood."""

    weights: Floats
    log_likelihood: float
    converged: bool


@one_thread()
def maxent(
    data: Observations,
    orderings: Ints,
    mu: ArrayLike = 0.0,
    sigma: ArrayLike = FLAT_SIGMA,
    softness: float | None = None,
) -> MaxEnt:
    """The likeliest weights that are not negative, under a Gaussian prior on each.

    The rows of `orderings` are hard inequalities, higher >= lower, unless `softness` is given. Then
    each is a prior that data can overcome: it costs (shortfall / softness)² / 2, where the
    shortfall is how far higher falls short of lower + 1.

    L-BFGS comes close, and Newton's method finishes. Data often leave the likelihood almost flat in
    some direction, where a method that looks only at slopes stops far from the optimum.
    """
    free, heard, inputs, counts = data
    means, spreads = (np.full(orderings.shape[1], value, float) for value in (mu, sigma))
    if not (
        np.isfinite(means).all() and (spreads > 0).all() and (softness is None or softness > 0)
    ):
        raise PhonoError("mu must be a number, and sigma and softness must be above 0")
    if not counts.any():
        raise PhonoError("no candidate has a frequency, so there is nothing to fit")
    totals = np.bincount(inputs, counts, len(free.best(means))).astype(float)
    hard, soft, firmness = np.eye(len(means)), orderings, 0 if softness is None else softness**-2
    if softness is None:
        hard = np.vstack([hard, orderings])

    def likelihood(weights: Floats) -> tuple[float, Floats]:
        possible, attested = free.sums(weights), heard.sums(weights)
        logs = attested.log_partition - possible.log_partition[inputs]
        return float(counts @ logs), totals @ possible.expected - counts @ attested.expected

    def loss(weights: Floats) -> tuple[float, Floats]:
        (log, slope), off = likelihood(weights), (weights - means) / spreads
        short = np.maximum(1 - soft @ weights, 0)
        value = (off @ off + firmness * short @ short) / 2 - log
        return value, off / spreads - slope - firmness * short @ soft

    weights, converged = np.zeros(len(means)), False
    if len(hard) == len(weights):
        bounds = [(0, None)] * len(weights)
        weights = minimize(loss, weights, jac=True, bounds=bounds, method="L-BFGS-B", tol=1e-13).x
    for _ in range(_MOST_STEPS):
        gradient, short = loss(weights)[1], soft[soft @ weights < 1]
        curvature = (
            free.covariance(weights, totals) + np.diag(spreads**-2) + short.T @ short * firmness
        )
        step = _newton_step(gradient, curvature, hard, hard @ weights)
        if converged := bool(np.abs(step).max() < _PRECISION):
            break
        # The loss is convex, so it has fallen all the way to any point where it is still falling.
        # Its own value could not show that: the last digits of a weight hardly move it.
        step *= min(1, _LONGEST_STEP / np.abs(step).max())
        slack = -_OVERSHOOT * gradient @ step
        while loss(weights + step)[1] @ step > slack and np.abs(step).max() > _PRECISION / 100:
            step, slack = step / 2, slack / 2
        weights = np.maximum(weights + step, 0)
    return MaxEnt(weights, likelihood(weights)[0], converged)


def _newton_step(gradient: Floats, curvature: Floats, rows: Floats, room: Floats) -> Floats:
    """The step to the least of a quadratic where `rows @ step >= -room`.

    This is least-distance programming (Lawson & Hanson 1974): a non-negative least-squares problem
    tells which rows bind. The step is then solved for within them, which keeps its precision.
    """
    values, vectors = np.linalg.eigh(curvature)
    root = vectors / np.sqrt(np.maximum(values, values.max() * np.finfo(float).eps + 1e-300))
    free = -root @ (root.T @ gradient)
    if (short := -room - rows @ free).max() <= 0:
        return np.asarray(free)
    system = np.vstack([(rows @ root).T, short])
    system /= np.linalg.norm(system, axis=0)
    binding = nnls(system, np.eye(len(system))[-1], maxiter=30 * len(rows))[0] > 0
    while True:
        onto, within = np.linalg.lstsq(rows[binding], -room[binding])[0], null_space(rows[binding])
        slope = within.T @ (gradient + curvature @ onto)
        step = onto - within @ np.linalg.lstsq(within.T @ curvature @ within, slope)[0]
        # Where the curvature spans many orders of magnitude, rounding can hide a row that binds.
        if not (broken := (rows @ step + room < -_PRECISION / 1000) & ~binding).any():
            return np.asarray(step)
        binding[np.where(broken, room / np.where(broken, -rows @ step, 1), np.inf).argmin()] = True
