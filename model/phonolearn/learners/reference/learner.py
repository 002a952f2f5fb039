"""Driscoll's sections 2.3 to 2.6: test each pair of similar suffixes, then find one grammar.

docs/reference-learner.md lists what the paper leaves open, and what is chosen here.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache, partial
from itertools import combinations

import numpy as np

from phonolearn.analysis import Analysis, Morpheme, Rejection, Word, learning_settings
from phonolearn.candidates.forms import Candidate, Step, Underlying
from phonolearn.grammar.phonology import Phonology
from phonolearn.grammar.problem import builtin_problems, parse_problem
from phonolearn.learners.reference.readings import Derivation, Reading
from phonolearn.learners.reference.segmentation import Segmentation, segment
from phonolearn.morphology.corpus import Corpus
from phonolearn.search.shortlist import INSERTED, NASALS, RHOTIC, training_candidates
from phonolearn.segments.inventory import Form, Inventory, remainders
from phonosolver.backend import Backend, Point, checked_solve
from phonosolver.errors import PhonoError
from phonosolver.progress import announce
from phonosolver.support import Pair, Support


@cache
def _paper() -> Phonology:
    return parse_problem(builtin_problems()["voicing"]).phonology


def paper_phonology(inventory: Inventory) -> Phonology:
    """The 13 constraints of 2.5 and the P-Map of 2.6, over an inventory."""
    return Phonology(inventory, _paper().constraints[:13], orderings=_paper().orderings)


def learn_reference(
    corpus: Corpus,
    backend: Backend,
    pmap: bool,
    seed: int,
    phonology: Phonology | None = None,
    reading: Reading | None = None,
) -> Analysis:
    """The paper's learner on a list of suffixed words."""
    if corpus.cells:
        raise PhonoError("the reference learner reads word lists only; use the joint learner")
    reading = reading or Reading()
    inventory, forms = corpus.read(phonology.inventory if phonology else None)
    inventory = inventory.hosting([INSERTED, RHOTIC, *NASALS])
    given = phonology if phonology and phonology.constraints else paper_phonology(inventory)
    phonology = given.over(inventory, ordered=pmap)
    segmentation = segment(forms)
    if not segmentation.signatures:
        raise corpus.no_shared_stems()

    tests = alternation_tests(segmentation.signatures, phonology, reading)
    seeds = np.random.default_rng(seed).integers(2**63, size=len(tests) + 1).tolist()
    solve = partial(checked_solve, backend, orderings=phonology.orderings)
    passed: dict[Derivation, Support] = {}
    failures: dict[tuple[Form, ...], dict[str, None]] = defaultdict(dict)
    for n, (derivation, supports) in enumerate(tests.items()):
        announce("Testing pairs of suffixes", n, len(tests))
        for support in supports:
            solution = solve(support, point=Point.MINIMAL, seed=seeds[n])
            if solution.grammar is not None:
                passed[derivation] = support
                break
            why = solution.conflict.reasons() if solution.conflict else solution.notes
            failures[tuple(sorted(derivation))] |= dict.fromkeys(why)
    accepted = reading.accepted(list(passed))

    together = phonology.no_support
    for derivation in accepted:
        together = together.plus(passed[derivation].differences, passed[derivation].pairs)
    solution = solve(together, point=Point.TYPICAL, seed=seeds[-1])

    spell = inventory.spell
    source = _prune(segmentation.signatures, accepted)
    affixes = tuple(
        Morpheme("suffix", spell(kept), tuple(spell(s) for s in source if source[s] == kept))
        for kept in dict.fromkeys(source.values())
    )
    rejected = tuple(
        Rejection(f"-{spell(a)} ~ -{spell(b)}", tuple(reasons))
        for (a, b), reasons in sorted(failures.items())
        if (a, b) not in accepted and (b, a) not in accepted
    )
    words = tuple(_word(*w, segmentation, source, inventory) for w in zip(corpus.texts, forms))
    settings = learning_settings("reference", backend, pmap, seed)
    settings |= {"test_stems": reading.stems, "directions": reading.directions}
    return Analysis(
        phonology, solution, together, words, affixes, settings, rejected, solution.notes
    )


def alternation_tests(
    signatures: dict[Form, list[Form]], phonology: Phonology, reading: Reading
) -> dict[Derivation, list[Support]]:
    """For suffixes one edit apart, the pairs that hold if one is derived from the other.

    The derivation is possible if weights exist for any one of its supports.
    """
    inventory = phonology.inventory
    vowels = dict(zip(inventory.symbols, inventory.vowels.tolist()))
    winners: dict[Derivation, list[list[Candidate]]] = {}
    for source, derived, steps in _one_edit_apart([suffix for suffix in signatures if suffix]):
        if len(source) == len(derived) and any(
            vowels[a] != vowels[b] for a, b in zip(source, derived)
        ):
            continue  # a consonant does not alternate with a vowel
        if reading.tests(source, derived, inventory):
            winners[source, derived] = [
                [
                    Candidate(Underlying((stem, source)), (*(Step(1, s) for s in stem), *steps))
                    for stem in stems
                ]
                for stems in reading.trials(signatures[derived], inventory)
            ]
    tableaux = {
        winner: training_candidates(winner, inventory)
        for trials in winners.values()
        for trial in trials
        for winner in trial
    }
    marks = phonology.violations([c for candidates in tableaux.values() for c in candidates])
    own = dict(zip(tableaux, np.split(marks, np.cumsum(list(map(len, tableaux.values()))))))

    def support(trial: list[Candidate]) -> Support:
        found = phonology.no_support
        for winner in trial:
            label = winner.input.spell(inventory), inventory.spell(winner.output)
            pairs = [Pair(*label, inventory.spell(loser.output)) for loser in tableaux[winner][1:]]
            found = found.plus(own[winner][1:] - own[winner][0], pairs)
        return found

    return {derivation: list(map(support, trials)) for derivation, trials in winners.items()}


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
