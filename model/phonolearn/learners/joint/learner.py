"""The joint learner, from words or a table to an analysis."""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from phonolearn.analysis import Analysis, Rejection, learning_settings
from phonolearn.candidates.forms import Candidate, Datum, Underlying
from phonolearn.grammar.counterparts import changes_in, with_counterparts
from phonolearn.grammar.phonology import Phonology
from phonolearn.learners.fit import unguarded_changes
from phonolearn.learners.joint.allomorphy import table_of
from phonolearn.learners.joint.column_affixes import cut_table, reduplicating_columns
from phonolearn.learners.joint.cut_table import PREFIX, STEM, SUFFIX, CutTable
from phonolearn.learners.joint.induction import Given, Induction
from phonolearn.learners.joint.reparsing import parse_again
from phonolearn.learners.joint.slots import Slots
from phonolearn.learners.joint.word_cuts import Cut, segment, shares_stems
from phonolearn.memory import collecting_seldom
from phonolearn.morphology.corpus import Corpus, Entry
from phonolearn.morphology.lexicon import Key, Lexicon, Parse, Word
from phonolearn.search import exact
from phonolearn.search.correspondence import likeliest
from phonolearn.search.fitter import Fitter
from phonolearn.segments.alignment import Aligner
from phonolearn.segments.inventory import Form, Inventory
from phonosolver.backend import Backend, Point
from phonosolver.grammar import Grammar, Weights

_BITS_TO_RECUT = 2
"""By so much another cut must beat the first, which has the fewest edits."""
_SAMPLE_EVERY = 20
"""A word that objects is mostly found in a sample, which saves encoding the rest."""


@dataclass
class _Draft:
    """A grammar from the slack program, with each entry's parses and any that it fails."""

    phonology: Phonology
    weights: Weights
    parses: list[list[Candidate]]
    """For each entry, its derivations: none for an exception."""
    attempts: list[Candidate]
    """For each entry, the parse that was proposed for it."""
    rejected: tuple[Rejection, ...] = ()


@collecting_seldom()
def learn_joint(
    corpus: Corpus, backend: Backend, pmap: bool, seed: int, phonology: Phonology | None = None
) -> Analysis:
    """Learn the morphemes, their underlying forms, the constraints and a restrictive grammar."""
    inventory, forms = corpus.read(phonology.inventory if phonology else None)
    given = phonology.over(inventory, ordered=pmap) if phonology and phonology.constraints else None
    settings = Given(pmap, given)
    cuts = segment(forms, inventory) if len(corpus.cells) <= 1 else {}
    if corpus.cells and shares_stems(cuts, 0.6):  # one column is a list with a heading
        corpus = Corpus(tuple(Entry(*entry[:2]) for entry in corpus.entries))
    if corpus.cells:
        draft = _from_table(corpus, forms, inventory, settings)
    elif shares_stems(cuts, 0.1):
        draft = _from_list(cuts, forms, inventory, settings)
    else:
        raise corpus.no_shared_stems()
    if given and 2 * sum(map(bool, draft.parses)) < len(forms):
        # Most words cannot be exceptions: these constraints fail, and the user should see why.
        data = [Datum(attempt.input, form) for attempt, form in zip(draft.attempts, forms)]
        draft.parses = [[found] if found else [] for found in likeliest(given, data)]
        fitter = Fitter(given, sorted(_derivations(draft)))
    else:
        known = _derivations(draft)
        draft.phonology = _completed(draft, known)
        fitter = Fitter(draft.phonology, sorted(known), known)
    learned = fitter.fit(
        backend,
        point=Point.CONSERVATIVE,
        seed=seed,
        support=fitter.repairs(),
        errors=fitter.violated_markedness(),
    )
    solution, support = learned.solution, learned.support
    final = dict(zip(fitter.data, fitter.derivations(solution.grammar)))
    draft.parses = [[final[parse.datum] for parse in found] for found in draft.parses]
    lexicon = _lexicon(corpus, _words(corpus, forms, draft, solution.grammar or draft.weights))
    notes = (*solution.notes, *unguarded_changes(fitter, learned))
    recorded = learning_settings("joint", backend, pmap, seed)
    return Analysis(draft.phonology, solution, support, lexicon, recorded, draft.rejected, notes)


def _derivations(draft: _Draft) -> dict[Datum, Candidate]:
    return {parse.datum: parse for found in draft.parses for parse in found}


def _completed(draft: _Draft, known: dict[Datum, Candidate]) -> Phonology:
    """Where /d/ becomes [t], let /z/ become [s] although no word has one, if no word objects."""
    inventory = draft.phonology.inventory

    def fits(larger: Phonology) -> bool:
        fitters = (Fitter(larger, list(known)[::every]) for every in (_SAMPLE_EVERY, 1))
        return larger is draft.phonology or not any(len(f.losers(draft.weights)) for f in fitters)

    def grown(allow: Callable[[Phonology], bool]) -> Phonology:
        phonology = draft.phonology
        for change in changes_in(known.values(), inventory):
            larger = with_counterparts(phonology, [[change]], inventory.symbols)
            phonology = larger if larger is not phonology and allow(larger) else phonology
        return phonology

    # Mostly no word objects to any of them, and then one check does for all.
    return largest if fits(largest := grown(lambda _: True)) else grown(fits)


def _induce(
    tables: Sequence[CutTable], inventory: Inventory, aligner: Aligner, settings: Given
) -> tuple[list[Candidate], Phonology, Weights]:
    """Each cell's parse and a grammar, from whichever way to cut the words is cheapest in all."""
    first, *others = (Induction(Slots(t, inventory, aligner), inventory, settings) for t in tables)
    best = first.run()
    for other in others:
        if (
            first.is_worth_recutting(other)
            and (trial := other.run()).bits < best.bits - _BITS_TO_RECUT
        ):
            best = trial
    slots, hypothesis = best.slots, best.hypothesis
    proposed = [
        Candidate.faithful(form) if form.segments == cell.form else slots.candidate(hypothesis, n)
        for n, (form, cell) in enumerate(zip(slots.inputs(hypothesis), slots.table.cells))
    ]
    return proposed, *best.discovery.grammar()


def _from_table(
    corpus: Corpus, forms: Sequence[Form], inventory: Inventory, settings: Given
) -> _Draft:
    rows: dict[int | None, list[tuple[int, Form, int]]] = defaultdict(list)
    for n, (entry, form) in enumerate(zip(corpus.entries, forms)):
        rows[entry.row].append((entry.column or 0, form, n))
    ordered = sorted(map(sorted, rows.values()))  # so that the order of the rows changes nothing
    copying = reduplicating_columns([tuple(c[:2] for c in row) for row in ordered])
    copies = {n: row for row in ordered for column, _, n in row if column in copying}
    ordered = [[c for c in row if c[0] not in copying] or row for row in ordered]
    aligner = Aligner(inventory)
    tables = cut_table(
        [tuple(c[:2] for c in row) for row in ordered], len(corpus.cells), inventory, aligner
    )
    proposed, phonology, weights = _induce(tables, inventory, aligner, settings)
    by_entry = dict(zip((n for row in ordered for *_, n in row), proposed))
    for n, row in copies.items():
        other = by_entry[next(m for *_, m in row if m in by_entry)].input
        by_entry.setdefault(
            n, Candidate.faithful(Underlying(((), other.morphemes[STEM], ()), STEM))
        )
    attempts = [by_entry[n] for n in range(len(forms))]
    why = ("It copies part of the stem. Reduplication is beyond this segmental GEN.",)
    rejected = tuple(Rejection(f"an affix for '{corpus.cells[c]}'", why) for c in sorted(copying))
    optima = exact.optima(phonology, weights, [attempt.input for attempt in attempts], most=2)
    parses = [
        best if [c.output for c in best] == [form] else [] for best, form in zip(optima, forms)
    ]
    return _Draft(phonology, weights, parses, attempts, rejected)


def _from_list(
    cuts: dict[Form, Cut], forms: Sequence[Form], inventory: Inventory, settings: Given
) -> _Draft:
    aligner = Aligner(inventory)
    apart: dict[Form, Rejection] = {}
    for _ in range(3):
        table = table_of(cuts, inventory, aligner, apart)
        proposed, phonology, weights = _induce([table], inventory, aligner, settings)
        found = parse_again(list(cuts), (p.input for p in proposed), phonology, weights)
        attempts = {c.form: p for c, p in zip(table.cells, proposed) if not c.guess}
        if not (failed := _underivable(attempts, found.derived, inventory)).keys() - apart.keys():
            break
        apart = failed | apart
    parses = [found.derived.get(form, []) for form in forms]
    guesses = [found.meant.get(form) or attempts[form] for form in forms]
    return _Draft(phonology, weights, parses, guesses, tuple(apart.values()))


def _underivable(
    attempts: dict[Form, Candidate], derived: dict[Form, list[Candidate]], inventory: Inventory
) -> dict[Form, Rejection]:
    """The proposed allomorphs that the grammar fails to derive in most of their words."""
    outcomes: dict[tuple[Form, Form], list[Form | None]] = defaultdict(list)
    for word, attempt in attempts.items():
        morphs = attempt.morphs if attempt.input.segments != word else attempt.input.morphemes
        for side in (PREFIX, SUFFIX):
            if morphs[side] != attempt.input.morphemes[side]:
                key = attempt.input.morphemes[side], morphs[side]
                outcomes[key].append(None if word in derived else word)
    spell, failed = inventory.spell, {}
    for (source, morph), words in outcomes.items():
        if len(wrong := [word for word in words if word]) >= max(3, len(words) / 2):
            reason = (
                f"They seldom meet the same stems, but the grammar derives only "
                f"{len(words) - len(wrong)} of {len(words)} words, and not [{spell(wrong[0])}]."
            )
            failed[morph] = Rejection(f"{spell(source) or '∅'} ~ {spell(morph) or '∅'}", (reason,))
    return failed


def _words(corpus: Corpus, forms: Sequence[Form], draft: _Draft, grammar: Grammar) -> list[Word]:
    inventory, aligner = draft.phonology.inventory, Aligner(draft.phonology.inventory)
    irregular = [n for n, found in enumerate(draft.parses) if not found]
    inputs = [draft.attempts[n].input for n in irregular]
    expected = dict(zip(irregular, exact.optima(draft.phonology, grammar, inputs, most=2)))
    words: dict[int, Word] = {}
    taken: Counter[tuple[Form, ...]] = Counter()
    for n in sorted(range(len(corpus.entries)), key=lambda n: corpus.entries[n].text):
        entry, found, instead = corpus.entries[n], draft.parses[n], None
        if len(found) > 1 or (found and not corpus.cells):
            # Homophonous parses are equally likely, so they share out the words between them.
            keys = [(*p.input.morphemes[::2], *p.morphs[::2]) for p in found]
            chosen = min(range(len(found)), key=lambda k: (taken[keys[k]], keys[k]))
            taken[keys[chosen]] += 1
            found = [found[chosen], *found[:chosen], *found[chosen + 1 :]]
        elif not found:
            instead = next((c.output for c in expected[n] if c.output != forms[n]), None)
            if (attempt := draft.attempts[n]).output != forms[n]:
                attempt = Candidate.aligned(Datum(attempt.input, forms[n]), aligner)
            found = [attempt]
        cell = None if entry.column is None else corpus.cells[entry.column]
        parses = tuple(map(Parse.of, found))
        words[n] = Word(inventory, corpus.texts[n], parses, n in expected, instead, entry.row, cell)
    return [words[n] for n in range(len(words))]


def _lexicon(corpus: Corpus, words: Sequence[Word]) -> Lexicon:
    """In a list, words with no affix have a null one, on the side where the others are."""
    inputs = [p.derivation.input for word in words if not word.exception for p in word.parses]
    null: dict[Key, list[Form]] = {}
    if not corpus.cells and {len(form.morphemes) > 1 for form in inputs} == {True, False}:
        suffixing = any(form.morphemes[form.root + 1 :] for form in inputs)
        null["suffix" if suffixing else "prefix", (), None] = [()]
    return Lexicon.of(words, null, corpus.cells, learned=True)
