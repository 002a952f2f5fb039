"""The report of an analysis, and of what is predicted or filled in from one."""

from collections.abc import Iterator, Sequence

from phonolearn.analysis import Analysis, Rides
from phonolearn.explain.processes import processes, unexplained
from phonolearn.grammar.problem import Problem
from phonolearn.inference.infer import Inference
from phonolearn.inference.prediction import Prediction, predict
from phonolearn.inference.rivals import input_tableau
from phonolearn.morphology.lexicon import Morpheme
from phonolearn.paradigms.fill import Filled
from phonolearn.reports.blocks import Block, Table, Text, heading, items
from phonolearn.reports.grammars import conflict_blocks, strata_table, tableau, weights_blocks
from phonolearn.reports.report import Report
from phonolearn.reports.tableaux import argument_blocks
from phonolearn.search.possible import ANOTHER_GRAMMAR, TIE
from phonolearn.text import counted, some_of
from phonosolver.backend import Status
from phonosolver.grammar import Ranking

_MOST_STEMS = 150
_PLAIN_REASONS = (TIE, ANOTHER_GRAMMAR)
"""The outputs that are listed say as much."""
_VERDICTS = {Status.INCONSISTENT: "no grammar exists", Status.GAVE_UP: "no grammar was found"}


def analysis_report(analysis: Analysis, full: bool) -> Report:
    """Lexicon, processes, grammar, exceptions and conflicts. A `full` report cuts no list short."""
    exceptions, words = len(analysis.exceptions), len(analysis.words)
    verdict = _VERDICTS.get(analysis.status, f"one grammar derives {words - exceptions:,}")
    if analysis.short_list and analysis.grammar is not None:
        verdict = "one grammar derives every alternation that was accepted"
    elif analysis.grammar is not None and not exceptions:
        verdict = "one grammar derives them all"
    blocks: list[Block] = []
    if failed := analysis.failures:
        verdict = f"the grammar no longer derives {len(failed):,} of them"
        blocks += map(Text, analysis.failure_notes)
    if analysis.lexicon.learned or full:
        blocks += _lexicon(analysis, full)
    found = [] if failed else processes(analysis)
    if found:
        blocks.append(heading("Processes"))
    for name, changes, context, driver, examples in found:
        where, why = f" / {context}" if context else "", f", driven by {driver}" if driver else ""
        blocks += items(
            [f"{name}: {some_of(list(changes), 8)}{where}{why}. E.g. {', '.join(examples)}"]
        )
    blocks += _rides(analysis.rides, analysis) if analysis.rides else ()
    blocks += _grammar(analysis, full)
    blocks += _exceptions(analysis, full)
    if rejected := analysis.rejected:
        blocks.append(heading("Rejected"))
        blocks += items(
            f"{r.hypothesis}: {' '.join(r.reasons)}" for r in rejected[: None if full else 40]
        )
        if not full and len(rejected) > 40:
            blocks.append(Text(f"and {len(rejected) - 40} more."))
    if analysis.solution.conflict:
        blocks += conflict_blocks(analysis.solution.conflict)
    if full and analysis.grammar is not None:
        blocks += _tableaux(analysis)
    if full and analysis.notes:
        blocks += [heading("Notes"), *items(analysis.notes)]
    return Report(f"{counted(words, 'word')}: {verdict}", blocks, analysis.status)


def _lexicon(analysis: Analysis, full: bool) -> Iterator[Block]:
    def shown(morpheme: Morpheme, form: str) -> str:
        return {"prefix": "{}-", "suffix": "-{}"}.get(morpheme.kind, "{}").format(form or "∅")

    yield heading(f"Stems ({len(analysis.stems):,})")
    stems = [
        f"/{stem.underlying}/ {' ~ '.join(stem.allomorphs)}"
        if set(stem.allomorphs) != {stem.underlying}
        else stem.underlying
        for stem in analysis.stems
    ]
    if full and len(stems) > _MOST_STEMS:
        forms = ((f"/{stem.underlying}/", " ~ ".join(stem.allomorphs)) for stem in analysis.stems)
        yield Table.of(("underlying", "allomorphs"), forms)
    else:
        yield Text(some_of(stems, _MOST_STEMS))
    if analysis.affixes:
        yield heading(f"Affixes ({len(analysis.affixes):,})")
        rows = (
            (
                a.cell or "",
                f"/{shown(a, a.underlying)}/",
                " ~ ".join(shown(a, m) for m in a.allomorphs),
            )
            for a in analysis.affixes
        )
        yield Table.of(("cell", "underlying", "allomorphs"), rows)


def _grammar(analysis: Analysis, full: bool) -> Iterator[Block]:
    if analysis.weights:
        yield heading("Weights")
        yield from weights_blocks(analysis.weights, full)
    elif isinstance(analysis.grammar, Ranking):
        yield heading(f"Ranking (r-measure {analysis.r_measure})")
        yield strata_table(analysis.grammar)
        if full and not analysis.failures:
            from phonolearn.explain.arguments import ranking_arguments

            yield from argument_blocks(analysis.grammar, ranking_arguments(analysis), full)
    if full and (named := [c for c in analysis.phonology.constraints if c.name != c.definition]):
        yield heading("Constraints")
        yield Table.of(("name", "definition"), ((c.name, c.definition) for c in named))


def _rides(rides: Rides, analysis: Analysis) -> Iterator[Block]:
    yield heading("Free rides")
    maps = ", ".join(f"({source or '∅'}, {result or '∅'})" for source, result in rides.maps)
    where = "in some contexts" if rides.contextual else "across the board"
    yield Text(
        f"Taken {where}: {maps}"
        if maps
        else "None is taken: none that was tried raises the r-measure."
    )
    stages = {
        "surface forms only": rides.phonotactic,
        "before": rides.before,
        "after": analysis.grammar,
    }
    for stage, ranking in stages.items():
        if isinstance(ranking, Ranking) and (maps or stage == "before"):
            r_measure = ranking.r_measure(analysis.support.faithfulness)
            yield from items([f"{stage}, r-measure {r_measure}: {ranking}"])
    if rides.lexicon:
        changed = [f"/{old}/ is now /{new}/" for old, new in rides.lexicon]
        yield Text(f"Lexicon: {some_of(changed, 60)}")
    if rides.excluded:
        shifts = (f"/{old}/ → [{new.replace(' ~ ', '] ~ [')}]" for old, new in rides.excluded)
        yield Text(f"Inputs that surfaced unchanged before, and now change: {', '.join(shifts)}")


def _exceptions(analysis: Analysis, full: bool) -> Iterator[Block]:
    if not (exceptions := analysis.exceptions):
        return
    yield heading(f"Exceptions ({len(exceptions):,})")
    if recurring := [found for found in unexplained(analysis) if len(found.words) > 1]:
        yield Text(
            "Some alternations stay unexplained. They may be lexical, or opaque, or depend on "
            "stress or syllables, which these constraints cannot see:"
        )
        yield from items(
            f"[{found}] where [{expected}] is expected, in {len(words):,} words, "
            f"as in {words[0].surface}"
            for expected, found, words in recurring[: 60 if full else 8]
        )
    shown = exceptions[: None if full else 15]
    rows = ((w.surface, w.cell or "", "-".join(w.underlying), w.expected or "") for w in shown)
    yield Table.of(("word", "cell", "underlying", "expected"), rows)
    if len(shown) < len(exceptions):
        yield Text(f"and {len(exceptions) - len(shown):,} more: --report or --json lists them all.")


def _tableaux(analysis: Analysis) -> Iterator[Block]:
    """One tableau for each set of changes, on its shortest word."""
    inventory, inputs = analysis.phonology.inventory, dict[frozenset[str], str]()
    for form, output in sorted(
        analysis.lexicon.derivations, key=lambda datum: (len(datum.output), datum)
    ):
        changed = frozenset(form.segments) ^ frozenset(output)
        inputs.setdefault(changed, form.spell(inventory, mark_root=True))
    if len(inputs) > 1:
        inputs.pop(frozenset(), None)
    if inputs:
        yield heading("Tableaux")
        yield from tableau_blocks(analysis, list(inputs.values())[:10])


def problem_report(problem: Problem) -> Report:
    """A problem's pairs and constraints."""
    inventory, constraints = problem.phonology.inventory, problem.phonology.constraints
    pairs = (
        (form.spell(inventory), inventory.spell(output) or "∅") for form, output in problem.data
    )
    blocks = [
        Table.of(("input", "output"), pairs),
        Table.of(("name", "definition"), ((c.name, c.definition) for c in constraints)),
    ]
    return Report(problem.title or counted(len(problem.data), "pair"), blocks)


def inputs_report(analysis: Analysis, inputs: Sequence[str]) -> Report:
    """The predictions for some inputs, with their tableaux."""
    return predictions_report(predict(analysis, inputs), tableau_blocks(analysis, inputs))


def tableau_blocks(analysis: Analysis, inputs: Sequence[str]) -> list[Block]:
    """Each input's winner beside its best rivals."""
    return [tableau(input_tableau(analysis, text), 0, analysis.grammar) for text in inputs]


def predictions_report(predictions: Sequence[Prediction], tableaux: Sequence[Block] = ()) -> Report:
    """Each output, with those that the data leave open."""
    rows = [
        (
            p.input,
            " ~ ".join(output or "∅" for output in (p, *p.ties)),
            ", ".join(a or "∅" for a in p.alternatives if a not in p.ties),
            "" if p.alternatives and p.reason in _PLAIN_REASONS else p.reason,
        )
        for p in predictions
    ]
    return Report(
        "Predictions",
        [Table.of(("input", "output", "the data also allow", "open because"), rows), *tableaux],
    )


def inference_lines(inferences: Sequence[Inference]) -> list[str]:
    """Each word, and the inputs that give it."""
    return [
        f"[{word}] ← {', '.join(f'/{form}/' for form in forms) or 'no input gives it'}"
        for word, forms in inferences
    ]


def filled_report(filled: Filled) -> Report:
    """The table with ? after each open cell, and the doubts about them."""
    header, *rows = filled.rows
    for row, cell in filled.open:
        rows[row][header.index(cell)] += " ?"
    title = f"{len(filled.forms):,} cells filled, of which the data leave {len(filled.open):,} open"
    return Report(title, [Table.of(header, rows), *items(open_cells(filled))], filled.status)


def open_cells(filled: Filled) -> list[str]:
    """One line for each open cell."""
    return [
        f"row {gap.row + 1}, {gap.cell}: {' or '.join((filled.forms[gap], *others[:4]))}? "
        f"{reason.capitalize()}."
        for gap, (reason, others) in filled.open.items()
    ]
