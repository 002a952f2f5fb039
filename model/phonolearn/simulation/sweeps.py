"""Many languages at once, through joblib, so that a sweep runs on any of its backends."""

from collections.abc import Callable, Sequence
from functools import partial
from math import sqrt
from time import perf_counter
from typing import Any, NamedTuple, TypeVar

from joblib import Parallel, delayed

from phonolearn.learners.joint.learner import learn_joint
from phonolearn.learners.reference.learner import learn_reference
from phonolearn.learners.reference.readings import Reading
from phonolearn.morphology.corpus import Corpus
from phonolearn.simulation.generator import generate
from phonolearn.simulation.scores import Score, score
from phonosolver.backend import get_backend
from phonosolver.progress import announce
from phonosolver.threads import one_thread

Task = TypeVar("Task")
Result = TypeVar("Result")


def sweep(
    function: Callable[[Task], Result], tasks: Sequence[Task], workers: int = -1
) -> list[Result]:
    """Each task's result, in order. A task carries its own seed, so the workers change nothing."""
    results: list[Result] = []
    for result in Parallel(n_jobs=workers, return_as="generator")(map(delayed(function), tasks)):
        results.append(result)
        announce("Sweeping", len(results), len(tasks))
    return results


class Condition(NamedTuple):
    """A learner with its options, and the options of the languages that it is given."""

    learner: str = "joint"
    backend: str = "lp"
    bias: str = "pmap"
    language: dict[str, Any] | None = None
    thorough: bool = False
    reading: Reading | None = None

    @one_thread()
    def __call__(self, seed: int) -> tuple[Score, float]:
        """The score on one language, and the seconds that learning it took."""
        language = generate(seed, **(self.language or {}))
        reference = partial(learn_reference, reading=self.reading)
        learn = learn_joint if self.learner == "joint" else reference
        backend, start = get_backend(self.backend), perf_counter()
        analysis = learn(Corpus.of(language.words), backend, self.bias == "pmap", seed)
        seconds = perf_counter() - start
        return score(language, analysis, thorough=self.thorough), seconds


def rate(hits: float, trials: float) -> str:
    """A percentage with its 95% Wilson interval.

    >>> rate(9, 15)
    '60.0% (35.7-80.2)'
    """
    if not trials:
        return "none"
    z, share = 1.96, hits / trials
    spread = z * sqrt(share * (1 - share) / trials + (z / trials / 2) ** 2)
    low, high = (
        (share + z * z / trials / 2 + side * spread) / (1 + z * z / trials) for side in (-1, 1)
    )
    return f"{share:.1%} ({100 * max(low, 0):.1f}-{100 * high:.1f})"
