"""Praat's OTGrammar and PairDistribution: streams of quoted strings, numbers and <enums>."""

import re

import numpy as np

from phonolearn import limits
from phonolearn.formats.hidden import overt_forms, written_outputs
from phonosolver.errors import PhonoError
from phonosolver.orderings import Ordering, top_down
from phonosolver.support import Support
from phonosolver.tableaux import Tableaux

_TOKEN = re.compile(r'"((?:[^"]|"")*)"|![^\r\n]*|(\S+)')
_NUMBER = re.compile(r"[-+]?\d{1,18}\.?\d*([eE][-+]?\d{1,2})?")


def is_praat(text: str) -> bool:
    """Whether this is a Praat text file."""
    return "ooTextFile" in text[:200]


class _Tokens:
    """The strings and numbers of a file. Labels, comments and enums are passed over."""

    def __init__(self, text: str) -> None:
        self._text = text
        self.left = [
            match
            for match in _TOKEN.finditer(text)
            if match[1] is not None or (match[2] and _NUMBER.fullmatch(match[2]))
        ][::-1]

    def _next(self, what: str, group: int) -> str:
        if not self.left:
            raise PhonoError(f"the file ends where {what} should be")
        if (match := self.left.pop())[group] is None:
            self.fail(match, what)
        return match[group]

    def fail(self, match: re.Match[str], what: str) -> None:
        line = self._text.count("\n", 0, match.start()) + 1
        raise PhonoError(f"line {line}: {match[0][:40]} stands where {what} should be")

    def string(self, what: str) -> str:
        return self._next(what, 1).replace('""', '"')

    def number(self, what: str) -> float:
        return float(self._next(what, 2))

    def whole(self, what: str, least: int = 0, most: int = 10**9) -> int:
        ahead = self.left[-1:]
        if not ((value := self.number(what)).is_integer() and least <= value <= most):
            self.fail(ahead[0], what)
        return int(value)

    def skip_numbers(self) -> None:
        while self.left and self.left[-1][1] is None:
            self.left.pop()


def parse_grammar(text: str) -> Tableaux:
    """An OTGrammar's constraints, fixed rankings and tableaux. It names no winners."""
    tokens = _Tokens(text)
    tokens.string("the file type")
    kind = tokens.string("the object class")
    if not kind.startswith("OTGrammar"):
        raise PhonoError("this Praat file is not an OTGrammar; give winners with --winners")
    has_leak_and_plasticity = kind.split()[-1] not in ("OTGrammar", "1")
    if has_leak_and_plasticity:
        tokens.number("the leak")
    limits.check("constraints", count := tokens.whole("the number of constraints"))
    names = []
    for _ in range(count):
        names.append(tokens.string("a constraint's name"))
        for what in ("ranking", "disharmony", "plasticity")[: 2 + has_leak_and_plasticity]:
            tokens.number(f"a {what}")
    Support.of(names)
    orderings = tuple(
        Ordering(*(names[tokens.whole("a constraint's number", 1, count) - 1] for _ in "hl"))
        for _ in range(tokens.whole("the number of fixed rankings"))
    )
    top_down(names, orderings)
    inputs, starts, outputs, marks = [], [0], [], []
    for _ in range(tokens.whole("the number of tableaux", 1)):
        inputs.append(tokens.string("an input"))
        for _ in range(tokens.whole("the number of candidates", 1)):
            outputs.append(tokens.string("a candidate"))
            marks.append([tokens.whole("a count of violations", -(10**9)) for _ in names])
        starts.append(len(outputs))
    sizes = np.array(starts), tuple(outputs), np.zeros(len(outputs)), np.array(marks)
    return Tableaux(tuple(names), tuple(inputs), *sizes, orderings=orderings)


def parse_distribution(text: str) -> list[tuple[str, str, float]]:
    """A PairDistribution's inputs, outputs and weights."""
    if "PairDistribution" not in text[:200]:
        raise PhonoError("this is not a Praat PairDistribution")
    tokens, pairs = _Tokens(text[text.index("PairDistribution") :].partition("\n")[2]), []
    for _ in range(tokens.whole("the number of pairs")):
        pair = tokens.string("an input"), tokens.string("an output")
        pairs.append((*pair, max(tokens.number("a weight"), 0)))
        tokens.skip_numbers()
    return pairs


def format_grammar(tableaux: Tableaux) -> str:
    """An OTGrammar with every constraint at ranking 100."""
    names, outputs = tableaux.constraints, written_outputs(tableaux)
    lines = [
        *_heading("OTGrammar 2"),
        "<OptimalityTheory>",
        "0 ! leak",
        f"{len(names)} constraints",
    ]
    lines += [f"constraint [{n}]: {_quote(name)} 100 100 1" for n, name in enumerate(names, 1)]
    lines += ["", f"{len(tableaux.orderings)} fixed rankings"]
    lines += [f"   {names.index(h) + 1} {names.index(low) + 1}" for h, low in tableaux.orderings]
    lines += ["", f"{len(tableaux.inputs)} tableaus"]
    for n, form in enumerate(tableaux.inputs):
        lines.append(f"input [{n + 1}]: {_quote(form)} {len(tableaux.candidates(n))}")
        for k, c in enumerate(tableaux.candidates(n), start=1):
            marks = " ".join(map(str, tableaux.violations[c].tolist()))
            lines.append(f"   candidate [{k}]: {_quote(outputs[c])} {marks}")
    return "\n".join(lines) + "\n"


def format_distribution(tableaux: Tableaux) -> str:
    """A PairDistribution with every form's frequency, in the tableaux's order."""
    forms, weights = overt_forms(tableaux), tableaux.frequencies
    rows, outputs = np.unique(forms).tolist(), list(tableaux.heard)
    if (weights != weights[forms]).any():  # then the parses themselves are attested
        rows, outputs = list(range(len(forms))), written_outputs(tableaux)
    lines = [*_heading("PairDistribution"), f"{len(rows)} pairs"]
    for c in rows:
        form, number = (
            tableaux.inputs[tableaux.owners[c]],
            np.format_float_positional(weights[c], trim="-"),
        )
        lines.append(f"{_quote(form)} {_quote(outputs[c])} {number}")
    return "\n".join(lines) + "\n"


def _heading(kind: str) -> list[str]:
    return ['File type = "ooTextFile"', f'Object class = "{kind}"', ""]


def _quote(text: str) -> str:
    return '"' + text.replace('"', '""') + '"'
