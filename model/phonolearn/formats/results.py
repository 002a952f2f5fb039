"""Grammars, conflicts and the results for tableaux as plain values, for JSON."""

import json
from collections.abc import Collection
from typing import Any

from phonolearn.tableaux.grammars import Ranked, Stochastic, Weighed
from phonolearn.tableaux.typology import Typology
from phonosolver.conflict import Conflict
from phonosolver.grammar import Grammar, Weights
from phonosolver.tableaux import Tableaux

Json = dict[str, Any]


def dumps(value: object) -> str:
    """JSON text with one line for each key or item of the top two levels."""

    def lines(part: object, depth: int) -> str:
        nested = part.values() if isinstance(part, dict) else part if isinstance(part, list) else ()
        if depth == 2 or not any(isinstance(item, dict | list) for item in nested):
            return json.dumps(part, ensure_ascii=False)
        keys = (
            [f"{lines(key, 2)}: " for key in part] if isinstance(part, dict) else [""] * len(nested)
        )
        body = ",\n".join(
            f"{' ' * (depth + 1)}{k}{lines(v, depth + 1)}" for k, v in zip(keys, nested)
        )
        opening, closing = "{}" if isinstance(part, dict) else "[]"
        return f"{opening}\n{body}\n{' ' * depth}{closing}"

    return lines(value, 0) + "\n"


def grammar_json(grammar: Grammar | None, faithfulness: Collection[str]) -> Json:
    """Weights, or strata with their r-measure."""
    if grammar is None:
        return {}
    if isinstance(grammar, Weights):
        return {"weights": grammar.numbers()}
    return {"strata": list(map(list, grammar.strata)), "r_measure": grammar.r_measure(faithfulness)}


def conflict_json(conflict: Conflict | None) -> Json:
    """The pairs and orderings that clash. `differences` is the loser's marks less the winner's."""
    if conflict is None:
        return {}
    names, rows = conflict.support.constraints, conflict.support.differences.tolist()
    pairs = [
        pair._asdict() | {"differences": {name: n for name, n in zip(names, row) if n}}
        for pair, row in zip(conflict.support.pairs, rows)
    ]
    return {"conflict": pairs, "orderings": [ordering._asdict() for ordering in conflict.orderings]}


def fitted_json(result: Weighed | Ranked) -> Json:
    """The result of `weigh` or `rank`."""
    tableaux, solution = result.tableaux, result.solution
    value: Json = {"status": result.status.value}
    value |= grammar_json(solution.grammar, tableaux.faithfulness) | conflict_json(
        solution.conflict
    )
    if isinstance(result, Weighed):
        value["gang"] = conflict_json(result.gang).get("conflict", [])
    else:
        value["faithfulness"] = [c for c in tableaux.constraints if c in tableaux.faithfulness]
        if result.weights_instead:
            value["weights_instead"] = result.weights_instead.numbers()
        if result.strata:
            value["basis"] = [
                {"W": list(winners), "L": list(losers), "pairs": [p and p._asdict() for p in pairs]}
                for winners, losers, pairs in result.basis
            ]
    if result.parses:
        value["parses"] = [dict(zip(("input", "overt", "parse"), row)) for row in result.parses]
    bounded: dict[str, list[str]] = {}
    for n, candidate in zip(tableaux.owners[tableaux.bounded].tolist(), tableaux.bounded.tolist()):
        bounded.setdefault(tableaux.inputs[n], []).append(tableaux.outputs[candidate])
    return value | {"idle": result.idle, "bounded": bounded, "notes": list(result.notes)}


def stochastic_json(result: Stochastic) -> Json:
    """The result of `weigh --maxent`."""
    tableaux = result.tableaux
    rows = zip(
        tableaux.owners, tableaux.outputs, result.observed.tolist(), result.predicted.tolist()
    )
    return {
        "status": result.status.value,
        "weights": result.weights,
        "log_likelihood": result.log_likelihood,
        "candidates": [
            {"input": tableaux.inputs[n], "output": output, "observed": seen, "predicted": share}
            for n, output, seen, share in rows
        ],
        "notes": list(result.notes),
    }


def typology_json(typology: Typology) -> Json:
    """The result of `typology`."""
    value: Json = {"theory": typology.theory, "complete": typology.complete}
    value["languages"] = typology.languages
    if typology.theory == "hg":
        value["only_hg"] = [
            found for found, only in zip(typology.languages, typology.only_hg) if only
        ]
    return value


def tableaux_json(tableaux: Tableaux) -> Json:
    """Tableaux, with each candidate's violations in the order of the constraints."""
    rows = zip(tableaux.outputs, tableaux.frequencies.tolist(), tableaux.violations.tolist())
    candidates = [dict(zip(("output", "frequency", "violations"), row)) for row in rows]
    for candidate, overt in zip(candidates, tableaux.overt):
        candidate["overt"] = overt
    spans = zip(tableaux.inputs, tableaux.starts, tableaux.starts[1:])
    return {
        "constraints": list(tableaux.constraints),
        "faithfulness": [c for c in tableaux.constraints if c in tableaux.faithfulness],
        "orderings": [ordering._asdict() for ordering in tableaux.orderings],
        "tableaux": [{"input": form, "candidates": candidates[a:b]} for form, a, b in spans],
    }
