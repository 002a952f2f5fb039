"""A typical point of the feasible region, by a coordinate hit-and-run walk (Smith 1984).

A vertex of the region sits next to ties, such as Max = Dep + Ident, and generalises badly. The
walk ends where the sampler might have, without the sampler's failures.
"""

import numpy as np

from phonosolver.arrays import Floats, Ints
from phonosolver.weights.sampler import HEAVIEST

_SWEEPS = 200


def typical_weights(rows: Ints, start: Floats, above: dict[int, list[int]], seed: int) -> Floats:
    """Walk from the interior point `start`, keeping `rows @ w > 0` and `0 < w < 5`.

    The sampler draws an ordered constraint below a cap, the least weight `above` it, so its
    density is the product of 1/cap. A Metropolis step gives the walk the same density.
    """
    weights: list[float] = (start * 0.9 * HEAVIEST / start.max()).tolist()
    rows = rows[(rows < 0).any(axis=1)]
    slack: list[float] = (rows @ np.array(weights)).tolist()
    touched = [[(r, d) for r, d in enumerate(column) if d] for column in rows.T.tolist()]
    caps = [[higher for higher in above.values() if c in higher] for c in range(len(weights))]
    for sweep in np.random.default_rng(seed).random((_SWEEPS, len(weights), 2)).tolist():
        for c, (place, chance) in enumerate(sweep):
            old = weights[c]
            down = max([-old, *(-slack[r] / d for r, d in touched[c] if d > 0)])
            up = min([HEAVIEST - old, *(-slack[r] / d for r, d in touched[c] if d < 0)])
            step = down + place * (up - down)
            ratio = 1.0
            for higher in caps[c]:
                others = min([HEAVIEST, *(weights[h] for h in higher if h != c)])
                ratio *= min(others, old) / min(others, old + step)
            if chance < ratio:
                weights[c] += step
                for r, d in touched[c]:
                    slack[r] += d * step
    return np.array(weights)
