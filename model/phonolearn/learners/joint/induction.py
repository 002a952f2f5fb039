"""Choose underlying forms by the cost of the grammar that they need, and certify that grammar."""

from collections import Counter
from collections.abc import Collection, Iterable
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from phonolearn.candidates.batches import Candidates, Inputs, padded
from phonolearn.candidates.forms import Candidate, Datum, Step, Underlying
from phonolearn.candidates.operations import COALESCE
from phonolearn.constraints.constraint import Constraint
from phonolearn.grammar.phonology import Phonology
from phonolearn.learners.joint import defaults
from phonolearn.learners.joint.cut_table import STEM, spread
from phonolearn.learners.joint.discovery import BITS_AN_EXCEPTION, Discovery
from phonolearn.learners.joint.pricing import Pricer
from phonolearn.learners.joint.slots import Hypothesis, Slots
from phonolearn.search import exact
from phonolearn.search.correspondence import likeliest
from phonolearn.search.fitter import Fitter
from phonolearn.segments.inventory import Inventory
from phonosolver.arrays import Floats
from phonosolver.progress import announce

_SAMPLE = 240
_MOST_TRIALS = 16
_TRIALS_A_GROUP = 3
_MOST_CHECKS = 12
_WORK_ON_HYPOTHESES, _WORK_IN_ALL = 8_000, 18_000
"""Budgets in units of `Discovery.work`. A clock would make the result depend on the machine."""
_FULL_WEIGHT_WORDS = 240
"""In a larger table a constraint must explain the same share of the words, not the same number."""
_BITS_A_DOUBT = 1.0
_BITS_A_DEFAULT = 3.0
_LONGEST_INSERTION = 2


@dataclass(frozen=True)
class Given:
    """What the user fixed. `given` is a phonology that replaces the default one."""

    pmap: bool
    given: Phonology | None


@dataclass(frozen=True)
class Trial:
    """A hypothesis with the cheapest grammar that was found for a sample of the words."""

    slots: Slots
    hypothesis: Hypothesis
    fusing: bool
    cells: list[int]
    discovery: Discovery
    lexicon_bits: float

    @property
    def bits(self) -> float:
        """The cost of lexicon and grammar together."""
        return self.lexicon_bits + self.discovery.bits


class _Kind(NamedTuple):
    """Words are sampled by whether they differ from their input, and whether they failed."""

    changed: bool
    wrong: bool = False


def _cheaper(held: Trial, other: Trial) -> Trial:
    """The better trial. Discovery is greedy, so if it is close each may use the other's finds."""
    for behind, ahead in sorted([(held, other), (other, held)], key=lambda pair: -pair[0].bits):
        if 0 <= behind.bits - ahead.bits < 2 * BITS_AN_EXCEPTION:
            behind.discovery.try_with(ahead.discovery.added)
    return other if other.bits < held.bits - 0.1 else held


class Induction:
    """The search for underlying forms and constraints for one table."""

    def __init__(self, slots: Slots, inventory: Inventory, settings: Given) -> None:
        self._slots, self._inventory, self._settings = slots, inventory, settings
        self._cells = cells = slots.table.cells
        self._pool: dict[Constraint, float] = {}
        self._programs: list[Discovery] = []
        self._scale = min(1, _FULL_WEIGHT_WORDS / len(cells))
        self._guess = slots.first_guess()
        changes = [
            self._changes(slots.candidate(self._guess, n)) if form.segments != cell.form else set()
            for n, (form, cell) in enumerate(zip(slots.inputs(self._guess), cells))
        ]
        # In a large table, a word with a change that hardly any other has is irregular.
        counts = Counter(kind for kinds in changes for kind in kinds)
        least = max(3, len(cells) / 300) if len(cells) > _SAMPLE else 0
        order = sorted(range(len(cells)), key=lambda n: (cells[n].column, cells[n].form[::-1]))
        surface = Inputs.of([Underlying((cell.form,)) for cell in cells], inventory)
        stray = defaults.stray_words(Candidates.faithful(surface)) & (settings.given is None)
        self._usable = [
            n for n in order if not stray[n] and all(counts[kind] >= least for kind in changes[n])
        ]
        self._kinds = {n: _Kind(bool(changes[n])) for n in self._usable}
        self._sample = sorted(n for part in self._parts() for n in spread(part, self._quota()))

    def run(self) -> Trial:
        """The best hypothesis, with a grammar that has met all candidates."""
        return self._certify(self._improve(self._judge(self._guess)))

    def is_worth_recutting(self, other: "Induction") -> bool:
        """After a run: whether there is time for another cut, and it has few more changes."""
        own, theirs = (len(induction._parts()[True]) for induction in (self, other))
        return self._work < _WORK_ON_HYPOTHESES and theirs <= 1.5 * own

    def _improve(self, best: Trial) -> Trial:
        """Try the other ways to decide each group of slots, those least in doubt first."""
        slots, sampled = self._slots, set(self._sample)
        visible = [
            s
            for s, found in slots.variants.items()
            if any(map(sampled.intersection, found.values()))
        ]
        tried = {tuple(map(best.hypothesis.get, visible))}
        # Twice through, since one group's best choice can depend on a later group's.
        for group, repeat in list(slots.groups.items()) * 2:
            failing = best.discovery.exceptions.any()
            if not failing and set(best.discovery.added) <= set(defaults.MARKEDNESS):
                break
            # In a large table that is all but explained, the affixes are as good as settled.
            settled = len(self._cells) > 4 * _SAMPLE and best.discovery.exceptions.mean() < 0.1
            if (not failing and repeat) or (settled and group[0].side != STEM):
                continue
            own = slots.doubt({slot: best.hypothesis[slot] for slot in group})[0]
            choices = sorted(slots.choices(group), key=slots.doubt)
            plainest = min(choices, key=lambda choice: slots.doubt(choice)[1])
            for choice in (*choices[: _TRIALS_A_GROUP + 1], plainest):
                doubt, changes = slots.doubt(choice)
                hypothesis = {**best.hypothesis, **choice}
                hopeless = doubt - own > 0.5 * changes and (not failing or changes > 20)
                if (key := tuple(map(hypothesis.get, visible))) not in tried and not hopeless:
                    if len(tried) >= _MOST_TRIALS or self._work > _WORK_ON_HYPOTHESES:
                        return best
                    announce("Choosing underlying forms", len(tried), _MOST_TRIALS)
                    tried.add(key)
                    start = best.discovery.added if len(self._cells) > _SAMPLE else ()
                    best = _cheaper(best, self._judge(hypothesis, start))
        return best

    def _judge(self, hypothesis: Hypothesis, start: Collection[Constraint] = ()) -> Trial:
        """A hypothesis on the sample, with coalescence if that is possible and cheaper."""
        trial = self._trial(hypothesis, False, self._sample, start)
        if self._settings.given is None and self._can_fuse(trial):
            return _cheaper(trial, self._trial(hypothesis, True, self._sample, start))
        return trial

    @property
    def _work(self) -> float:
        return sum(program.work for program in self._programs)

    def _certify(self, trial: Trial) -> Trial:
        """Add the losers that exact search finds, and then other words that fail."""
        trial = self._against_all_candidates(trial)
        if len(trial.cells) == len(self._usable):
            return trial
        inputs = self._slots.inputs(trial.hypothesis)
        data = [Datum(inputs[n], self._cells[n].form) for n in self._usable]
        kept, fewest = trial, np.inf
        for turn in range(3):
            announce("Checking every word", turn)
            phonology, weights = trial.discovery.grammar()
            wrong = [self._usable[n] for n in Fitter(phonology, data).wrong(weights).words.tolist()]
            if len(wrong) < fewest:
                kept, fewest = trial, len(wrong)
            excused = self._mass(trial.cells)[trial.discovery.exceptions].sum() / self._scale
            if turn == 2 or self._work > _WORK_IN_ALL or len(wrong) <= 1.05 * excused:
                break
            failing = set(wrong)
            self._kinds = {n: _Kind(kind.changed, n in failing) for n, kind in self._kinds.items()}
            cells = sorted({*trial.cells, *spread(wrong, _SAMPLE // 3)})
            trial = self._against_all_candidates(
                self._trial(trial.hypothesis, trial.fusing, cells, trial.discovery.added)
            )
        return kept

    def _against_all_candidates(self, trial: Trial) -> Trial:
        discovery = trial.discovery
        winners = discovery.winners
        attested = padded([self._cells[n].form for n in trial.cells], self._inventory)
        if self._work < _WORK_ON_HYPOTHESES and (
            len(self._cells) <= 4 * _SAMPLE or len(discovery.added) > 4
        ):
            discovery.polish()
        for _ in range(_MOST_CHECKS):
            losers = exact.errors(*discovery.grammar(), winners.inputs, attested)
            losers = losers.take(np.flatnonzero(~discovery.exceptions[losers.words]))
            if not len(losers):
                break
            discovery.add_losers(losers, losers.words)
            discovery.run(discovery.added, growing=self._work < _WORK_IN_ALL)
        return trial

    def _trial(
        self,
        hypothesis: Hypothesis,
        fusing: bool,
        cells: list[int],
        start: Collection[Constraint] = (),
    ) -> Trial:
        settings, inventory = self._settings, self._inventory
        proposed, given = [self._slots.candidate(hypothesis, n) for n in cells], settings.given
        if given:
            parses = likeliest(given, [candidate.datum for candidate in proposed])
        else:
            parses = [self._parse(candidate, fusing) for candidate in proposed]
        kept = {n: parse for n, parse in zip(cells, parses) if parse is not None}
        winners = Candidates.of(list(kept.values()), inventory)
        offered, pricer = {}, None
        if given is None:
            given = defaults.default_phonology(winners, settings.pmap)
            stems = len(self._slots.table.shapes[STEM])
            clean = defaults.unviolated_markedness(winners, stems)
            given = replace(given, constraints=(*clean, *given.constraints))
            offered = self._pool | defaults.optional_faithfulness(winners)
            offered |= dict.fromkeys(defaults.MARKEDNESS, _BITS_A_DEFAULT)
            vocalic = defaults.changed_features(winners, in_vowels=True)
            features = defaults.changed_features(winners)
            pricer = Pricer(inventory, features, vocalic, defaults.changed_consonants(winners))
        discovery = Discovery(given, winners, self._mass(kept), offered, pricer)
        self._programs.append(discovery)
        discovery.run(start)
        self._pool |= {c: bits for c, bits in discovery.added.items() if not c.is_faithfulness}
        bits = self._slots.bits(hypothesis) + _BITS_A_DOUBT * self._slots.doubt(hypothesis)[0]
        bits *= self._scale
        bits += 2 * BITS_AN_EXCEPTION * (len(cells) - len(kept))
        return Trial(self._slots, hypothesis, fusing, list(kept), discovery, bits)

    def _parse(self, candidate: Candidate, fusing: bool) -> Candidate | None:
        """A word by a correspondence that the default GEN allows, if there is one."""
        sites = Counter(at for at, source, _ in candidate.maps() if not source)
        if max(sites.values(), default=0) > _LONGEST_INSERTION or not candidate.input.segments:
            return None
        return self._fused(candidate) if fusing else candidate

    def _fused(self, candidate: Candidate) -> Candidate:
        """Read a deletion beside a change towards the deleted segment as coalescence."""
        index, distances = self._inventory.index, self._inventory.distances
        steps: list[Step | None] = list(candidate.steps)
        for n, ((_, first, made), (_, second, more)) in enumerate(pairwise(candidate.maps())):
            if first and second and len(made + more) == 1 and steps[n]:
                a, b, fused = (index[segment] for segment in first + second + made + more)
                if max(distances[a, fused], distances[b, fused]) < distances[a, b]:
                    steps[n : n + 2] = Step(COALESCE, made + more), None
        return Candidate(candidate.input, tuple(filter(None, steps)))

    def _can_fuse(self, trial: Trial) -> bool:
        parses = (self._slots.candidate(trial.hypothesis, n) for n in trial.cells)
        return sum(self._fused(parse) != parse for parse in parses) >= max(2, len(trial.cells) / 30)

    def _changes(self, candidate: Candidate) -> set[tuple[object, ...]]:
        """A word's changes, by the features that they alter or the segment that they insert."""
        inventory, kinds = self._inventory, set[tuple[object, ...]]()
        for _, source, result in candidate.changes():
            ends = [inventory.index[segment] for segment in source + result]
            if len(ends) == 2:
                kinds.add(
                    tuple(np.flatnonzero(inventory.oppositions[:, ends[0], ends[1]]).tolist())
                )
            else:
                kinds.add(
                    ("+", *result) if result else ("-", inventory.features["syllabic"][ends[0]])
                )
        return kinds

    def _parts(self) -> list[list[int]]:
        return [[n for n in self._usable if self._kinds[n].changed == c] for c in (False, True)]

    def _quota(self) -> int:
        return max(_SAMPLE // 2, _SAMPLE - min(map(len, self._parts())))

    def _mass(self, cells: Iterable[int]) -> Floats:
        """[cells]: how many words each stands for. A guess counts for less than a word."""
        cells = list(cells)
        everyone, sampled = Counter(self._kinds.values()), Counter(self._kinds[n] for n in cells)
        shares = [everyone[self._kinds[n]] / sampled[self._kinds[n]] for n in cells]
        guesses = np.array([self._cells[n].guess for n in cells], bool)
        return np.multiply(shares, self._scale * np.where(guesses, 0.1, 1))
