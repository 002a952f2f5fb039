"""A saved analysis: JSON of format 2, or of format 1 to read. Loading one never runs code."""

from collections.abc import Sequence
from dataclasses import asdict
from fractions import Fraction
from typing import Annotated, Any

import msgspec

from phonolearn import limits
from phonolearn.analysis import Analysis, Rejection, Rides, Shift
from phonolearn.arguments import checked
from phonolearn.constraints.constraint import Constraint
from phonolearn.formats.files import FileName, read_text
from phonolearn.formats.format1 import SavedAffix, migrated_lexicon
from phonolearn.formats.lexicon import SavedLexicon, SavedWord, lexicon_json, read_lexicon
from phonolearn.formats.results import conflict_json, grammar_json
from phonolearn.grammar.phonology import Phonology
from phonolearn.grammar.problem import GenTable, gen_table, read_gen
from phonolearn.segments.inventory import Inventory
from phonosolver.backend import Solution, Status
from phonosolver.conflict import Conflict
from phonosolver.errors import PhonoError, located
from phonosolver.grammar import Grammar, Ranking, Weights
from phonosolver.orderings import Ordering
from phonosolver.support import Support

FORMAT = 2
Strata = tuple[tuple[str, ...], ...]


class _Pair(msgspec.Struct):
    input: str
    winner: str
    loser: str
    differences: dict[str, int]


class _Ordering(msgspec.Struct):
    higher: str
    lower: str


class _Phonology(msgspec.Struct):
    inventory: Inventory
    gen: GenTable
    constraints: tuple[Constraint, ...]
    orderings: list[_Ordering]
    short_list: bool = False


class _Ranking(msgspec.Struct):
    strata: Strata


class _Saved(msgspec.Struct):
    status: Status
    words: Annotated[tuple[SavedWord, ...], msgspec.Meta(min_length=1)]
    phonology: _Phonology
    support: list[_Pair]
    lexicon: SavedLexicon | None = None
    affixes: tuple[SavedAffix, ...] = ()
    settings: dict[str, str | int] = {}
    weights: dict[str, int | float] | None = None
    exact_weights: dict[str, tuple[int, int]] = {}
    strata: Strata | None = None
    conflict: list[_Pair] = []
    orderings: list[_Ordering] = []
    ranked_conflict: bool = False
    branched_conflict: bool = False
    rejected: tuple[Rejection, ...] = ()
    notes: tuple[str, ...] = ()
    rides: tuple[tuple[str, str], ...] = ()
    before: _Ranking | None = None
    phonotactic: _Ranking | None = None
    contextual: bool = False
    changed: tuple[tuple[str, str], ...] = ()
    excluded: tuple[tuple[str, str], ...] = ()


def analysis_json(analysis: Analysis) -> dict[str, Any]:
    """An analysis as plain values."""
    phonology, faithfulness = analysis.phonology, analysis.support.faithfulness
    value: dict[str, Any] = {"format": FORMAT, "status": analysis.status.value}
    value["settings"] = dict(analysis.settings)
    value |= lexicon_json(analysis.lexicon) | grammar_json(analysis.grammar, faithfulness)
    if conflict := analysis.solution.conflict:
        value |= conflict_json(conflict)
        value |= {"ranked_conflict": conflict.ranked, "branched_conflict": conflict.branched}
    if isinstance(weights := analysis.grammar, Weights) and Weights(weights.numbers()) != weights:
        value["exact_weights"] = {name: w.as_integer_ratio() for name, w in weights.items()}
    if rides := analysis.rides:
        value |= {"rides": rides.maps, "before": grammar_json(rides.before, faithfulness)}
        value["phonotactic"] = grammar_json(rides.phonotactic, faithfulness) or None
        value |= {
            "contextual": rides.contextual,
            "changed": rides.lexicon,
            "excluded": rides.excluded,
        }
    value |= {"rejected": analysis.rejected, "notes": analysis.notes}
    value["phonology"] = {
        "inventory": asdict(phonology.inventory),
        "gen": gen_table(phonology.gen),
        "short_list": analysis.short_list,
        "constraints": [
            vars(c) | {"faithfulness": c.is_faithfulness} for c in phonology.constraints
        ],
        "orderings": [ordering._asdict() for ordering in phonology.orderings],
    }
    value["support"] = conflict_json(Conflict(analysis.support))["conflict"]
    plain: dict[str, Any] = msgspec.json.decode(msgspec.json.encode(value))
    return plain


@checked
def load(path: FileName) -> Analysis:
    """Read an analysis that `save` or `-o` wrote."""
    with located(str(path)):
        return parse_analysis(read_text(path))


def parse_analysis(text: str) -> Analysis:
    """The analysis in a JSON text."""
    try:
        value = msgspec.json.decode(text)
        if not isinstance(value, dict) or "format" not in value:
            raise PhonoError("this is not a saved analysis: it has no format number")
        if (version := value["format"]) not in (1, FORMAT):
            raise PhonoError(f"format {version} needs a newer phonolearn; this reads 1 and 2")
        saved = msgspec.convert(value, _Saved)
    except (msgspec.DecodeError, RecursionError) as error:
        raise PhonoError(f"this is not a saved analysis: {error}") from None
    limits.check("words", len(saved.words))
    stated = saved.phonology
    gen = read_gen(stated.gen, stated.constraints)
    phonology = Phonology(stated.inventory, stated.constraints, gen, _orderings(stated.orderings))
    _ = phonology.compiled, phonology.moves
    grammar, clash = _grammar(saved, phonology), _support(saved.conflict, phonology)
    ranked, branched, short_list = saved.ranked_conflict, saved.branched_conflict, stated.short_list
    if version == 1:
        ranked = saved.settings.get("backend") in ("rcd", "bcd")
        short_list = saved.settings.get("learner") == "reference"
        branched = len(set(clash.pairs)) < len(clash)
        searched = None if short_list else grammar
        lexicon = migrated_lexicon(saved.words, saved.affixes, saved.settings, phonology, searched)
    elif saved.lexicon:
        lexicon = read_lexicon(saved.lexicon, saved.words, phonology.inventory)
    else:
        raise PhonoError("this is not a saved analysis: it has no lexicon")
    conflict = Conflict(clash, _orderings(saved.orderings), ranked, branched)
    solution = Solution(grammar, conflict if saved.conflict else None)
    rides = None
    if saved.before:
        excluded = tuple(Shift(*shift) for shift in saved.excluded)
        first = Ranking(saved.phonotactic.strata) if saved.phonotactic else None
        before = Ranking(saved.before.strata)
        rides = Rides(saved.rides, before, saved.contextual, saved.changed, excluded, first)
    support = _support(saved.support, phonology)
    details = saved.settings, saved.rejected, saved.notes, rides
    return Analysis(
        phonology, solution, support, lexicon, *details, short_list=short_list, loaded=True
    )


def _grammar(saved: _Saved, phonology: Phonology) -> Grammar | None:
    grammar: Grammar
    if saved.weights is not None:
        if not all(above > 0 < below for above, below in saved.exact_weights.values()):
            raise PhonoError("exact weights must be positive")
        exact = {name: Fraction(*ratio) for name, ratio in saved.exact_weights.items()}
        # A weight that is no longer its exact value rounded has been edited, and the edit counts.
        rounded = Weights(exact).numbers()
        grammar = Weights(
            {c: exact[c] if rounded.get(c) == w else w for c, w in saved.weights.items()}
        )
        names = [name for name, weight in grammar.items() if weight >= 0]
    elif saved.strata is not None and all(saved.strata):
        grammar, names = Ranking(saved.strata), [name for s in saved.strata for name in s]
    else:
        return None
    if sorted(names) != sorted(phonology.names):
        raise PhonoError("the grammar must have each constraint once, and no negative weight")
    return grammar


def _orderings(saved: Sequence[_Ordering]) -> tuple[Ordering, ...]:
    return tuple(Ordering(ordering.higher, ordering.lower) for ordering in saved)


def _support(pairs: Sequence[_Pair], phonology: Phonology) -> Support:
    rows = [[pair.differences.get(name, 0) for name in phonology.names] for pair in pairs]
    if any(abs(n) > 10**9 for row in rows for n in row):
        raise PhonoError("a difference of violations is too large")
    labels = [(pair.input, pair.winner, pair.loser) for pair in pairs]
    return Support.of(phonology.names, rows, labels, sorted(phonology.no_support.faithfulness))
