"""The reports of `weigh`, `rank` and `typology`."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import TYPE_CHECKING

from phonolearn.reports.blocks import Block, Table, Text, heading, items
from phonolearn.reports.drawing import hasse_diagram
from phonolearn.reports.grammars import (
    comparative_tableau,
    conflict_blocks,
    number,
    strata_table,
    tableau,
    weights_blocks,
)
from phonolearn.reports.report import Report
from phonolearn.tableaux.grammars import Ranked, Stochastic, Weighed
from phonolearn.tableaux.typology import Typology
from phonolearn.text import counted, some_of
from phonosolver.conflict import Conflict
from phonosolver.grammar import Grammar, Ranking, Weights
from phonosolver.tableaux import Tableaux

if TYPE_CHECKING:
    from phonosolver.ranking.basis import Argument

_MOST_PARSES = 20
_TABLEAUX = {False: 6, True: 400}
"""A short report draws the tableaux only of a file this small, and a full one at most so many."""


def weighed_report(result: Weighed, full: bool) -> Report:
    """Weights, and any gang effect."""
    blocks: list[Block] = []
    verdict = "no weights exist" if result.solution.conflict else "no weights were found"
    if isinstance(grammar := result.solution.grammar, Weights):
        verdict = f"weights that sum to {number(sum(grammar.values()))}"
        blocks += [heading("Weights"), *weights_blocks(grammar.numbers(), full)]
        blocks += _gang(result.gang, grammar) if result.gang else ()
    idle = "Could each weigh nothing, with the other weights kept"
    return _report(result, verdict, blocks, idle, full)


def ranked_report(result: Ranked, full: bool) -> Report:
    """Strata and ranking arguments, or the conflict and any weights that escape it."""
    blocks: list[Block] = []
    verdict, tableaux = "no ranking exists", result.tableaux
    if isinstance(ranking := result.solution.grammar, Ranking):
        verdict = f"a ranking by {result.algorithm.upper()}, with r-measure {result.r_measure}"
        faithful = (
            ", ".join(c for c in tableaux.constraints if c in tableaux.faithfulness) or "none"
        )
        taken = (
            f"Taken for faithfulness: {faithful}. Correct this with --faithfulness or --markedness."
        )
        blocks += [heading("Ranking"), strata_table(ranking), Text(taken)]
        blocks += argument_blocks(ranking, result.basis, full)
    elif result.weights_instead and result.solution.conflict:
        verdict += ", but weights do"
        blocks += _gang(result.solution.conflict, result.weights_instead, explained=True)
    return _report(result, verdict, blocks, "Could each be left out", full)


def argument_blocks(ranking: Ranking, basis: "Sequence[Argument]", full: bool) -> Iterator[Block]:
    """The skeletal basis with a pair for each argument, and its Hasse diagram."""
    yield heading("Ranking arguments")
    for argument in basis:
        pairs = dict.fromkeys(str(pair or "fixed in advance") for pair in argument.pairs)
        yield from items([f"{argument}   ({some_of(list(pairs), 50 if full else 2)})"])
    if not basis:
        yield Text("Every ranking fits.")
    yield partial(hasse_diagram, ranking.strata, [argument[:2] for argument in basis])


def _gang(conflict: Conflict, weights: Weights, explained: bool = False) -> list[Block]:
    lead = "No ranking fits these data. The weights do, because lighter constraints gang up:"
    why = (
        []
        if explained
        else [Text("A ranking would have to meet all of these:"), *items(conflict.reasons())]
    )
    return [heading("Gang effect"), Text(lead), *items(conflict.ganging(weights)), *why]


def _report(
    result: Weighed | Ranked, verdict: str, blocks: list[Block], idle: str, full: bool
) -> Report:
    tableaux, grammar = result.tableaux, result.solution.grammar
    if result.solution.conflict:
        blocks = conflict_blocks(result.solution.conflict) + blocks
    if parses := result.parses:
        shown = parses[: None if full else _MOST_PARSES]
        blocks += [heading("Parses"), Table.of(("input", "overt form", "parse"), shown)]
        if len(shown) < len(parses):
            blocks.append(Text(f"and {len(parses) - len(shown):,} more: --json lists them all."))
    if result.idle:
        blocks += [
            heading("Constraints that do no work"),
            Text(f"{idle}: {some_of(result.idle, 80)}"),
        ]
    if len(bounded := tableaux.bounded):
        most = 2000 if full else 12
        names = [
            f"[{tableaux.outputs[c]}] for {tableaux.inputs[tableaux.owners[c]]}"
            for c in bounded[:most]
        ]
        more = f" and {len(bounded) - most:,} more" if len(bounded) > most else ""
        blocks += [
            heading(f"Harmonically bounded ({len(bounded):,})"),
            Text(", ".join(names) + more),
        ]
    blocks += _tableaux(tableaux, grammar, full)
    if full and grammar is not None and 0 < len(tableaux.support) <= _TABLEAUX[True]:
        blocks += [heading("Comparative tableau"), comparative_tableau(tableaux.support, grammar)]
    if full and result.notes:
        blocks += [heading("Notes"), *items(result.notes)]
    return Report(f"{_sizes(tableaux)}: {verdict}", blocks, result.status)


def _tableaux(tableaux: Tableaux, grammar: Grammar | None, full: bool) -> list[Block]:
    count, most = len(tableaux.inputs), _TABLEAUX[full]
    if not full and (count > most or grammar is None):
        return []
    drawn = [tableau(tableaux, n, grammar) for n in range(min(count, most))]
    return [heading("Tableaux" if count <= most else f"The first {most} tableaux"), *drawn]


def tableaux_report(tableaux: Tableaux, full: bool) -> Report:
    """Tableaux with no grammar."""
    return Report(
        _sizes(tableaux),
        _tableaux(tableaux, None, full or len(tableaux.inputs) <= _TABLEAUX[False]),
    )


def _sizes(tableaux: Tableaux) -> str:
    counts = map(len, (tableaux.inputs, tableaux.outputs, tableaux.constraints))
    names = ("input", "candidate", "constraint")
    return ", ".join(map(counted, counts, names))


def stochastic_report(result: Stochastic, full: bool) -> Report:
    """MaxEnt weights, and observed beside predicted shares."""
    tableaux = result.tableaux
    shown = range(min(len(tableaux.outputs), 50_000 if full else 60))
    rows = [
        (
            "" if c > tableaux.starts[n] else tableaux.inputs[n],
            tableaux.outputs[c],
            f"{result.observed[c]:.3f}" if tableaux.winners[n] >= 0 else "",
            f"{result.predicted[c]:.3f}",
        )
        for c, n in zip(shown, tableaux.owners.tolist())
    ]
    blocks = [heading("Weights"), *weights_blocks(result.weights, full), heading("Shares")]
    blocks.append(Table.of(("input", "output", "observed", "predicted"), rows))
    if left := len(tableaux.outputs) - len(shown):
        blocks.append(Text(f"and {left:,} more: --json lists them all."))
    return Report(f"{_sizes(tableaux)}: MaxEnt log-likelihood {result.log_likelihood:.4f}", blocks)


def typology_report(typology: Typology, full: bool) -> Report:
    """One row a language."""
    count, only = len(typology.winners), int(typology.only_hg.sum())
    most = (500_000 if full else 6000) // len(typology.tableaux.inputs) + 1
    languages = typology.spell(typology.winners[:most])
    rows = [
        (str(n), *language.values(), "HG only" if alone else "")
        for n, (language, alone) in enumerate(zip(languages, typology.only_hg), start=1)
    ]
    blocks: list[Block] = [Table.of(("", *languages[0], ""), rows)]
    if count > most:
        blocks.append(Text(f"and {count - most:,} more: --json lists them all."))
    bound = "" if typology.complete else "At least "
    title = f"{bound}{counted(count, 'language')} in {typology.theory.upper()}"
    if typology.theory == "hg":
        title += f", of which no ranking generates {only:,}"
    return Report(title, blocks)
