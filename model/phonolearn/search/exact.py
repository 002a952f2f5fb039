"""Exact search over everything that GEN allows, under weights or a ranking.

A best output, all best outputs, the best rivals and the errors of a grammar are four questions.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import islice
from typing import NamedTuple

import numpy as np

from phonolearn import limits
from phonolearn.candidates.batches import Candidates, Inputs
from phonolearn.candidates.forms import Candidate, Underlying
from phonolearn.grammar.phonology import Phonology
from phonolearn.search.arcs import arcs_of
from phonolearn.search.contenders import ContenderSearch, Search
from phonolearn.search.lattice import Lattice, most_violations
from phonolearn.search.possible import farthest, possible_outputs
from phonolearn.segments.inventory import Form
from phonosolver.arrays import Bools, Exact, Ints, margins
from phonosolver.family import Rankings
from phonosolver.grammar import Grammar, Ranking, Weights
from phonosolver.progress import announce

MOST_TIES = 20
_WORK_ON_TIES = 200_000
_ARCS_AT_ONCE = 150_000
"""Batches of about this many arcs times words stay in the processor's cache."""


class _Pass(NamedTuple):
    """Some inputs searched under one weighting: a winner for each, and whether it may be tied.

    `own` is the cost of the candidates that are expected to win, once there are any.
    """

    words: Ints
    lattice: Lattice
    winners: Candidates
    tied: Bools
    weights: list[int]
    own: Exact | None

    def costs(self, candidates: Candidates) -> Exact:
        """[candidates]: their weighted violations."""
        return margins(self.lattice.arcs.phonology.violations(candidates), self.weights)

    @property
    def outdone(self) -> Bools:
        """[words]: whether the winner does better than the expected one."""
        if self.own is None:
            return np.zeros(len(self.words), bool)
        return np.asarray(self.own > self.costs(self.winners))


def _passes(
    phonology: Phonology,
    grammar: Grammar,
    inputs: Inputs,
    first_only: bool = False,
    expected: Ints | None = None,
) -> Iterator[_Pass]:
    """Batches of inputs of like length, under each weighting that stands for the grammar.

    `expected` is [inputs, constraints]. By default the first weighting's winners give it.
    """

    def run(words: Ints, weights: list[int], marks: Ints | None) -> _Pass:
        lattice = Lattice.weighted(phonology, inputs.take(words), weights)
        own = None if marks is None else margins(marks, weights)
        return _Pass(words, lattice, *lattice.best(), weights, own)

    order = np.argsort(inputs.lengths, kind="stable")
    size = int(np.clip(_ARCS_AT_ONCE // len(arcs_of(phonology).tournament.targets), 16, 1000))
    for start in range(0, len(order), size):
        if len(order) > 5000:
            announce("Checking all candidates", start, len(order))
        words = order[start : start + size]
        most = most_violations(phonology, int(inputs.lengths[words[-1]]))
        evaluations = grammar.evaluations(phonology.names, most)
        marks = None if expected is None else expected[words]
        yield (first := run(words, next(evaluations).weights, marks))
        if not first_only and (later := list(evaluations)):
            marks = phonology.violations(first.winners) if marks is None else marks
            for weights, leaders in later:
                if (exposed := marks[:, leaders].any(axis=1) | first.tied).any():
                    yield run(words[exposed], weights, marks[exposed])


def best(phonology: Phonology, grammar: Grammar, inputs: Inputs) -> Candidates:
    """One optimal candidate for each input."""
    passes = _passes(phonology, grammar, inputs, first_only=True)
    found = Candidates.joined(inputs, [(done.words, done.winners.steps) for done in passes])
    return found.take(np.argsort(found.words))


def optima(
    phonology: Phonology, grammar: Grammar, forms: Sequence[Underlying], most: int = MOST_TIES
) -> list[list[Candidate]]:
    """For each input its optimal outputs, up to `most`: several if the grammar is undecided.

    >>> from phonolearn.constraints.constraint import Constraint
    >>> from phonolearn.segments.inventory import Inventory
    >>> weights = {"*d#": 3, "Max": 3, "Dep": 3, "Ident(syllabic)": 3, "Ident(voice)": 1}
    >>> phonology = Phonology(Inventory(("a", "d", "t")), tuple(map(Constraint, weights)))
    >>> optima(phonology, Weights(weights), [Underlying((("d", "a", "d"),))])[0][0].output
    ('d', 'a', 't')
    """
    found: list[dict[Form, Candidate]] = [{} for _ in forms]
    unsettled = set[int]()
    for done in _passes(phonology, grammar, Inputs.of(forms, phonology.inventory)):
        unsettled.update(done.words[done.outdone | done.tied].tolist())
        for word, winner in zip(done.words.tolist(), done.winners):
            found[word].setdefault(winner.output, winner)
            if len(found[word]) > 1:
                unsettled.add(word)
        for n in np.flatnonzero(done.tied).tolist() if isinstance(grammar, Weights) else ():
            for (tie,) in islice(done.lattice.ranked(n, ties_only=True), most):
                found[done.words[n]].setdefault(tie.output, tie)
    outputs = [list(candidates.values())[:most] for candidates in found]
    if isinstance(grammar, Ranking) and (open_words := sorted(unsettled)):
        refined = _of_total_orders(phonology, grammar, [forms[n] for n in open_words], most)
        for word, candidates in zip(open_words, refined):
            outputs[word] = candidates or outputs[word]
    return outputs


def _of_total_orders(
    phonology: Phonology, ranking: Ranking, forms: Sequence[Underlying], most: int
) -> Iterator[list[Candidate]]:
    """Each input's outputs under the total orders that refine a ranking.

    The weightings that stand for a ranking pool the marks of a stratum. That shows where the
    orders disagree, but its winner may be a compromise that none of them picks.
    """
    orders = Rankings.refining(ranking, phonology.no_support)
    for form, search in zip(
        forms, contender_searches(phonology, ranking, forms, orders.may_prefer)
    ):
        marks = partial(best_marks, phonology, form)
        found = possible_outputs(farthest(search, _WORK_ON_TIES), orders, marks, most)
        yield [candidate for candidate, _ in found.outputs.values()]


def best_marks(phonology: Phonology, form: Underlying, grammar: Grammar) -> Ints:
    """[constraints]: the violations of an optimal candidate, under weights or one total order."""
    grammar = grammar.in_order() if isinstance(grammar, Ranking) else grammar
    winner = best(phonology, grammar, Inputs.of([form], phonology.inventory))
    return phonology.violations(winner).ravel()


def contender_searches(
    phonology: Phonology,
    grammar: Grammar,
    forms: Sequence[Underlying],
    may_prefer: Callable[[Ints], bool],
) -> list[Search]:
    """For each input, the search for its contenders, starting from a grammar's winner."""
    most = most_violations(phonology, limits.LIMITS["segments in a word"])
    weights = next(grammar.evaluations(phonology.names, most)).weights
    winners = best(phonology, grammar, Inputs.of(forms, phonology.inventory))
    return ContenderSearch(phonology, weights, may_prefer).around(winners)


def rivals(phonology: Phonology, grammar: Grammar, form: Underlying, n: int) -> list[Candidate]:
    """The `n` best outputs for one input, the winner first."""
    inputs = Inputs.of([form], phonology.inventory)
    lattice = next(_passes(phonology, grammar, inputs)).lattice
    return [candidate[0] for candidate in islice(lattice.ranked(0), n)]


def errors(
    phonology: Phonology,
    grammar: Grammar,
    inputs: Inputs,
    attested: Ints,
    most: int | None = None,
    *,
    first_only: bool = False,
    marks: Ints | None = None,
) -> Candidates:
    """For each input whose `attested` output does not beat all others, one that it does not beat.

    `attested` is padded as `batches.padded` pads. It may win by any correspondence, unless `marks`
    gives the violations of the one that it must win by. With `most`, the search stops soon after it
    has found any, and resolves no more ties than that. `first_only` tries one refinement of a
    ranking.
    """
    found, wrong, shifting = list[tuple[Ints, Ints]](), np.zeros(len(inputs), bool), set[int]()
    for done in _passes(phonology, grammar, inputs, first_only, marks):
        words, outdone = done.words, done.outdone
        other = ~done.winners.have(attested[words])
        found.append((words[other], done.winners.steps[other]))
        wrong[words[other]] = True
        # Where a better correspondence is optimal, the best other output may still beat this one.
        if marks is None:
            shifting.update(words[outdone].tolist())
            outdone[:] = False
        for n in np.flatnonzero((done.tied | outdone) & ~wrong[words]).tolist():
            if most and wrong.sum() >= most:
                break
            rivals = done.lattice.ranked(n, ties_only=not outdone[n])
            rival = next((c for c in rivals if not c.have(attested[words[[n]]])[0]), None)
            if rival and (done.own is None or done.costs(rival)[0] <= done.own[n]):
                found.append((words[[n]], rival.steps))
                wrong[words[n]] = True
        if most and wrong.any():
            break
    # An output that wins each weighting by another correspondence may lose a total order.
    if (doubtful := [n for n in sorted(shifting) if not wrong[n]]) and isinstance(grammar, Ranking):
        refined = _of_total_orders(phonology, grammar, [inputs.forms[n] for n in doubtful], 2)
        for n, outputs in zip(doubtful, refined):
            listed = Candidates.of(outputs, phonology.inventory)
            for k in np.flatnonzero(~listed.have(attested[[n] * len(listed)]))[:1]:
                found.append((np.array([n]), listed.steps[[k]]))
    losers = Candidates.joined(inputs, found[::-1])
    return losers.take(np.unique(losers.words, return_index=True)[1])
