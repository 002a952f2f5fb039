"""From tableaux to weights, rankings and typologies."""

from collections.abc import Collection, Iterable
from dataclasses import replace

from phonolearn.arguments import checked
from phonolearn.formats.files import FileName
from phonolearn.formats.tableaux import read_tableaux, reclassified
from phonolearn.tableaux.grammars import Ranked, Stochastic, Weighed, fit_maxent, fit_tableaux
from phonolearn.tableaux.typology import Typology
from phonosolver.backend import Backend, check_seed, get_backend
from phonosolver.errors import PhonoError
from phonosolver.orderings import read_orderings
from phonosolver.tableaux import Tableaux

Prior = float | dict[str, float]


@checked
def weigh(
    tableaux: FileName | Tableaux,
    *,
    backend: str | Backend = "lp",
    whole: bool = False,
    orderings: Iterable[str] = (),
    seed: int = 0,
    maxent: bool = False,
    mu: Prior | None = None,
    sigma: Prior | None = None,
    softness: float | None = None,
) -> Weighed | Ranked | Stochastic:
    """Harmonic Grammar weights of least sum, with every weight and margin at least 1.

    `whole` asks for the least whole numbers. `orderings` adds chains such as "Max > Dep". With
    `maxent` the weights fit the frequencies, under a Gaussian prior of mean `mu` and deviation
    `sigma`, and `softness` turns the orderings from hard inequalities into a prior.
    """
    stated = _tableaux(tableaux, orderings)
    if maxent:
        if whole or backend != "lp":
            raise PhonoError("MaxEnt has its own optimiser, and takes neither whole nor a backend")
        return fit_maxent(stated, mu or 0, sigma, softness)
    if (mu, sigma, softness) != (None, None, None):
        raise PhonoError("mu, sigma and softness are priors for MaxEnt; ask for maxent too")
    result = fit_tableaux(stated, get_backend(backend), whole=whole, seed=check_seed(seed))
    if whole and (result.strata or any(w % 1 for w in (result.weights or {}).values())):
        raise PhonoError("that backend does not give whole weights; leave out one of the two")
    return result


@checked
def rank(
    tableaux: FileName | Tableaux,
    *,
    backend: str | Backend = "rcd",
    algorithm: str | None = None,
    orderings: Iterable[str] = (),
    faithfulness: Collection[str] = (),
    markedness: Collection[str] = (),
) -> Ranked | Weighed:
    """An Optimality Theory ranking with its arguments. `algorithm` also names the backend."""
    if algorithm and backend not in ("rcd", algorithm):
        raise PhonoError("give a backend or an algorithm, not both")
    stated = reclassified(_tableaux(tableaux, orderings), faithfulness, markedness)
    return fit_tableaux(stated, get_backend(algorithm or backend))


@checked
def typology(
    tableaux: FileName | Tableaux,
    *,
    theory: str = "ot",
    orderings: Iterable[str] = (),
    limit: int | None = None,
) -> Typology:
    """Every language that the constraints generate in "ot" or "hg"."""
    return Typology(_tableaux(tableaux, orderings), theory, limit)


def _tableaux(source: FileName | Tableaux, chains: Iterable[str]) -> Tableaux:
    tableaux = source if isinstance(source, Tableaux) else read_tableaux(source)
    chains = [chains] if isinstance(chains, str) else chains
    more = [found for chain in chains for found in read_orderings(chain, tableaux.constraints)]
    return replace(tableaux, orderings=(*tableaux.orderings, *more)) if more else tableaux
