"""Driscoll's sections 2.3 to 2.6: test each pair of similar suffixes, then find one grammar.

docs/reference-learner.md lists what the paper leaves open, and what is chosen here.
"""

from collections.abc import Iterator, Sequence
from functools import cache, partial
from itertools import combinations

import numpy as np

from phonolearn.learners.analysis import Analysis, Morpheme, Rejection, Word, learning_settings
from phonolearn.learners.corpus import Corpus
from phonolearn.learners.reference.gen import INSERTED, NASALS, RHOTIC, training_candidates
from phonolearn.learners.reference.segmentation import Segmentation, segment
from phonolearn.phonology.candidates import Candidate, Step, Underlying
from phonolearn.phonology.inventory import Form, Inventory, remainders
from phonolearn.phonology.problem import builtin_problems, parse_problem
from phonolearn.phonology.system import Phonology
from phonosolver.backend import Backend, Point, checked_solve
from phonosolver.errors import PhonoError
from phonosolver.progress import announce
from phonosolver.support import Pair, Support

Derivation = tuple[Form, Form]
"""An underlying suffix, and a suffix that might be derived from it."""


@cache
def _paper() -> Phonology:
    return parse_problem(builtin_problems()["voicing"]).phonology


def paper_phonology(inventory: Inventory) -> Phonology:
    """The 13 constraints of 2.5 and the P-Map of 2.6, over an inventory."""
    return Phonology(inventory, _paper().constraints[:13], orderings=_paper().orderings)


def learn_reference(
    corpus: Corpus, backend: Backend, pmap: bool, seed: int, phonology: Phonology | None = None
) -> Analysis:
    """The paper's learner on a list of suffixed words."""
    if corpus.cells:
        raise PhonoError("the reference learner reads word lists only; use the joint learner")
    inventory, forms = corpus.read(phonology.inventory if phonology else None)
    inventory = inventory.hosting([INSERTED, RHOTIC, *NASALS])
    given = phonology if phonology and phonology.constraints else paper_phonology(inventory)
    phonology = given.over(inventory, ordered=pmap)
    segmentation = segment(forms)
    if not segmentation.signatures:
        raise corpus.no_shared_stems()

    tests = alternation_tests(segmentation.signatures, phonology)
    seeds = np.random.default_rng(seed).integers(2**63, size=len(tests) + 1).tolist()
    solve = partial(checked_solve, backend, orderings=phonology.orderings)
    accepted, failures = [], {}
    for n, (derivation, support) in enumerate(tests.items()):
        announce("Testing pairs of suffixes", n, len(tests))
        solution = solve(support, point=Point.MINIMAL, seed=seeds[n])
        if solution.grammar is not None:
            accepted.append(derivation)
        else:
            why = solution.conflict.reasons() if solution.conflict else solution.notes
            failures[derivation] = tuple(why)

    together = phonology.no_support
    for derivation in accepted:
        together = together.plus(tests[derivation].differences, tests[derivation].pairs)
    solution = solve(together, point=Point.TYPICAL, seed=seeds[-1])

    spell = inventory.spell
    source = _prune(segmentation.signatures, accepted)
    affixes = tuple(
        Morpheme("suffix", spell(kept), tuple(spell(s) for s in source if source[s] == kept))
        for kept in dict.fromkeys(source.values())
    )
    rejected = tuple(
        Rejection(
            f"-{spell(a)} ~ -{spell(b)}", tuple(dict.fromkeys(failures[a, b] + failures[b, a]))
        )
        for a, b in failures
        if a < b and (b, a) in failures
    )
    words = tuple(_word(*w, segmentation, source, inventory) for w in zip(corpus.texts, forms))
    settings = learning_settings("reference", backend, pmap, seed)
    return Analysis(
        phonology, solution, together, words, affixes, settings, rejected, solution.notes
    )


def alternation_tests(
    signatures: dict[Form, list[Form]], phonology: Phonology
) -> dict[Derivation, Support]:
    """For suffixes one edit apart, the pairs that hold if either is derived from the other.

    The derived suffix must win after one stem of each kind in its signature.
    """
    inventory = phonology.inventory
    kinds = np.array([inventory.features[name] for name in ("syllabic", "sonorant", "voice")])
    kind_of = dict(zip(inventory.symbols, map(tuple, kinds.T.tolist())))
    tableaux: dict[Derivation, list[list[Candidate]]] = {}
    for source, derived, steps in _one_edit_apart([suffix for suffix in signatures if suffix]):
        if len(source) == len(derived) and any(
            kind_of[a][0] != kind_of[b][0] for a, b in zip(source, derived)
        ):
            continue  # a consonant does not alternate with a vowel
        stems = {kind_of[stem[-1]]: stem for stem in reversed(signatures[derived])}.values()
        winners = (
            Candidate(Underlying((stem, source)), (*(Step(1, s) for s in stem), *steps))
            for stem in stems
        )
        tableaux[source, derived] = [training_candidates(winner, inventory) for winner in winners]
    every = [c for lists in tableaux.values() for candidates in lists for c in candidates]
    marks, start = phonology.violations(every), 0
    tests = dict.fromkeys(tableaux, phonology.no_support)
    for derivation, lists in tableaux.items():
        for winner, *losers in lists:
            label = winner.input.spell(inventory), inventory.spell(winner.output)
            pairs = [Pair(*label, inventory.spell(loser.output)) for loser in losers]
            rows = marks[start + 1 : start + 1 + len(losers)] - marks[start]
            tests[derivation] = tests[derivation].plus(rows, pairs)
            start += 1 + len(losers)
    return tests


def _one_edit_apart(suffixes: Sequence[Form]) -> Iterator[tuple[Form, Form, list[Step]]]:
    """Ordered pairs at Levenshtein distance one, with the steps from the first to the second."""
    by_remainder: dict[Form, dict[Form, None]] = {}
    for suffix in suffixes:
        for remainder in remainders(suffix):
            by_remainder.setdefault(remainder, {})[suffix] = None
    near = {pair for group in by_remainder.values() for pair in combinations(group, 2)}
    for a, b in sorted(near | {(b, a) for a, b in near}):
        n = next((n for n, (x, y) in enumerate(zip(a, b)) if x != y), min(len(a), len(b)))
        consumed, made = int(len(a) >= len(b)), int(len(a) <= len(b))
        if a[n + consumed :] == b[n + made :]:
            steps = [Step(1, segment) for segment in b]
            steps[n : n + made] = [Step(consumed, "".join(b[n : n + made]))]
            yield a, b, steps


def _prune(signatures: dict[Form, list[Form]], accepted: list[Derivation]) -> dict[Form, Form]:
    """Each suffix's underlying form: the underived member of its group, or else the commonest."""
    groups = {suffix: {suffix} for suffix in signatures}
    for a, b in accepted:
        joined = groups[a] | groups[b]
        groups |= dict.fromkeys(joined, joined)
    derived = {b for _, b in accepted}
    return {
        suffix: min(group, key=lambda s: (s in derived, -len(signatures[s]), s))
        for suffix, group in groups.items()
    }


def _word(
    text: str, form: Form, found: Segmentation, source: dict[Form, Form], inventory: Inventory
) -> Word:
    if (cut := found.cuts.get(form, len(form))) == len(form):
        return Word(text, (text,), (inventory.spell(form),), exception=form not in found.cuts)
    underlying = inventory.spell(form[:cut]), inventory.spell(source[form[cut:]])
    return Word(text, inventory.cut(text, [cut, len(form) - cut]), underlying)
