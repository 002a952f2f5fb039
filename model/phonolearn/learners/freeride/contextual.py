"""Contextually limited free rides, by the iterative procedure at the end of section 4.

Start from what no ride can touch. Then take the other forms one at a time, build their underlying
forms with and without rides, and keep the one that leaves the most restrictive ranking. Forms
that the current ranking derives already are checked together, so time grows with the lexicon.
"""

from collections import ChainMap
from collections.abc import Iterator
from itertools import combinations, islice, product

from phonolearn.grammar.maps import Map
from phonolearn.learners.freeride.bmcd import Best, bmcd
from phonolearn.learners.freeride.surgery import Riders, Site, Surgery
from phonolearn.segments.inventory import Form
from phonosolver.grammar import Ranking
from phonosolver.progress import announce

_MOST_VARIANTS = 64


def contextual_rides(surgery: Surgery, maps: list[Map], best: Best) -> Best:
    """The lexicon with single segments riding on `maps` too, if that beats `best`."""
    options: dict[Site, list[Form]] = {}
    for source, result in maps:
        # A deletion has no identity map to replace: it can only add a segment at an edge.
        edges = () if result else (s for n in range(len(surgery.data)) for s in surgery.edges(n))
        for site in dict.fromkeys([*surgery.identities.get(result, ()), *edges]):
            if site not in best.riders:
                options.setdefault(site, []).append(source)
    riders, support = dict(best.riders), surgery.phonology.no_support
    while True:
        undecided = {_beside(site) for site in options if site not in riders} - riders.keys()
        constant = bmcd(surgery.fitter(riders, undecided), support)
        if constant.ranking is None or constant.r_measure <= best.outcome.r_measure:
            return best
        support = constant.support
        wrong = surgery.fitter(riders).wrong(constant.ranking).words.tolist()
        announce("Trying contextual rides", len(surgery.data) - len(wrong), len(surgery.data))
        if not wrong:  # the final check: one ranking derives the whole lexicon
            return Best(riders, constant)
        variants = {word: list(_variants(surgery, word, options, riders)) for word in wrong}
        derived = _derived(surgery, variants, riders, constant.ranking)
        if stuck := [word for word in wrong if word not in derived]:
            word = stuck[0]
            fitters = (surgery.fitter_of([surgery.datum(word, riders | v)]) for v in variants[word])
            outcomes = [bmcd(fitter, support) for fitter in fitters]
            chosen = max(range(len(outcomes)), key=lambda n: outcomes[n].r_measure)
            if outcomes[chosen].ranking is None:
                return best
            own = [*surgery.sites[word], *surgery.edges(word)]
            riders = dict.fromkeys(own) | riders | variants[word][chosen]
            support = outcomes[chosen].support
        else:
            riders = {site: ride for v in derived.values() for site, ride in v.items()} | riders


def _beside(site: Site) -> Site:
    """The segment at a site, or next to it if it is an edge."""
    return site._replace(position=min(max(site.position, 0), len(site.morpheme) - 1))


def _variants(
    surgery: Surgery, word: int, options: dict[Site, list[Form]], riders: Riders
) -> Iterator[dict[Site, Form | None]]:
    """A word's possible rides, fewest first, and last of all a ride on every segment."""
    own = dict.fromkeys([*surgery.sites[word], *surgery.edges(word)])
    sites = [site for site in own if site in options and site not in riders]
    subsets = (subset for n in range(len(sites) + 1) for subset in combinations(sites, n))
    variants = (
        dict(zip(subset, sources))
        for subset in subsets
        for sources in product(*(options[site] for site in subset))
    )
    yield from islice(variants, _MOST_VARIANTS)
    if next(variants, None):
        yield {site: options[site][0] for site in sites if site == _beside(site)}


def _derived(
    surgery: Surgery,
    variants: dict[int, list[dict[Site, Form | None]]],
    riders: dict[Site, Form | None],
    ranking: Ranking,
) -> dict[int, dict[Site, Form | None]]:
    """For each word that has one, the first variant that the ranking derives."""
    tried = [(word, variant) for word, some in variants.items() for variant in some]
    data = [surgery.datum(word, ChainMap(variant, riders)) for word, variant in tried]
    wrong = set(surgery.fitter_of(data).wrong(ranking).words.tolist())
    return {w: v for n, (w, v) in reversed(list(enumerate(tried))) if n not in wrong}
