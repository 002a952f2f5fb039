"""Driscoll's sections 2.3 to 2.6: test each pair of similar suffixes, then find one grammar.

docs/reference-learner.md lists what the paper leaves open, and what is chosen here.
"""

from collections import defaultdict
from collections.abc import Sequence
from functools import cache, partial
from itertools import permutations
from operator import ne

import numpy as np

from phonolearn.analysis import Analysis, Rejection, learning_settings
from phonolearn.builtin import builtin_problems
from phonolearn.candidates.forms import Candidate, Datum, Underlying, edit
from phonolearn.grammar.phonology import Phonology
from phonolearn.grammar.problem import parse_problem
from phonolearn.learners.reference.readings import Derivation, Reading
from phonolearn.learners.reference.segmentation import segment
from phonolearn.morphology.corpus import Corpus
from phonolearn.morphology.lexicon import Key, Lexicon, Parse, Word
from phonolearn.search.shortlist import INSERTED, NASALS, RHOTIC, training_candidates
from phonolearn.segments.alignment import Aligner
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
    affixes: dict[Key, list[Form]] = defaultdict(list)
    for suffix, underlying in source.items():
        affixes["suffix", underlying, None].append(suffix)
    rejected = tuple(
        Rejection(f"-{spell(a)} ~ -{spell(b)}", tuple(reasons))
        for (a, b), reasons in sorted(failures.items())
        if (a, b) not in accepted and (b, a) not in accepted
    )
    aligner, words = Aligner(inventory), []
    for text, form in zip(corpus.texts, forms):
        stem = form[: segmentation.cuts.get(form, len(form))]
        parse = _parse(stem, source.get(suffix := form[len(stem) :], ()), suffix, aligner)
        words.append(Word(inventory, text, (Parse.of(parse),), form not in segmentation.cuts))
    lexicon = Lexicon.of(words, affixes, learned=True)
    settings = learning_settings("reference", backend, pmap, seed)
    settings |= {"test_stems": reading.stems, "directions": reading.directions}
    return Analysis(
        phonology, solution, together, lexicon, settings, rejected, solution.notes, short_list=True
    )


def alternation_tests(
    signatures: dict[Form, list[Form]], phonology: Phonology, reading: Reading
) -> dict[Derivation, list[Support]]:
    """For suffixes one edit apart, the pairs that hold if one is derived from the other.

    The derivation is possible if weights exist for any one of its supports.
    """
    inventory, aligner = phonology.inventory, Aligner(phonology.inventory)
    vowels = dict(zip(inventory.symbols, inventory.vowels.tolist()))
    winners: dict[Derivation, list[list[Candidate]]] = {}
    for source, derived in _one_edit_apart([suffix for suffix in signatures if suffix]):
        if len(source) == len(derived) and any(
            vowels[a] != vowels[b] for a, b in zip(source, derived)
        ):
            continue  # a consonant does not alternate with a vowel
        if reading.tests(source, derived, inventory):
            winners[source, derived] = [
                [_parse(stem, source, derived, aligner) for stem in stems]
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


def _one_edit_apart(suffixes: Sequence[Form]) -> list[Derivation]:
    """Ordered pairs at Levenshtein distance one."""
    by_remainder: dict[Form, dict[Form, None]] = {}
    for suffix in suffixes:
        for remainder in remainders(suffix):
            by_remainder.setdefault(remainder, {})[suffix] = None
    near = {pair for group in by_remainder.values() for pair in permutations(group, 2)}
    return sorted((a, b) for a, b in near if len(a) != len(b) or sum(map(ne, a, b)) == 1)


def _parse(stem: Form, source: Form, derived: Form, aligner: Aligner) -> Candidate:
    """A stem that stays as it is, with a suffix that may not."""
    suffix = Candidate.aligned(Datum(Underlying((source,)), derived), aligner)
    return Candidate(Underlying((stem, source)), (*map(edit, stem, stem), *suffix.steps))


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
