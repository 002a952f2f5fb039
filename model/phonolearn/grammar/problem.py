"""A problem: a phonology and input-output pairs, and the TOML text that states one."""

import re
import tomllib
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, Literal

import msgspec

from phonolearn import limits
from phonolearn.arguments import checked
from phonolearn.candidates.forms import Datum, read_input, split_morphemes
from phonolearn.candidates.operations import OPERATIONS
from phonolearn.constraints.classes import dimension, one_class
from phonolearn.constraints.constraint import Constraint
from phonolearn.grammar.gen import ANY, Gen
from phonolearn.grammar.phonology import Phonology
from phonolearn.grammar.pmap import orderings_from_distances
from phonolearn.segments import ipa
from phonolearn.segments.inventory import Inventory
from phonosolver.display import Displayed
from phonosolver.errors import PhonoError, located, unknown
from phonosolver.orderings import Ordering, read_orderings


@dataclass(frozen=True)
class Problem(Displayed):
    """What `fit` and `freeride` work on.

    `root` is the root's index where an input marks none. The inventory is `closed` if the user
    listed it, and otherwise holds just the segments that happen to be in the data.
    """

    phonology: Phonology
    data: tuple[Datum, ...] = ()
    title: str = ""
    root: int = 0
    closed: bool = True


GenTable: Any = msgspec.defstruct(
    "GenTable",
    [(operation.name, bool | str | None, None) for operation in OPERATIONS]
    + [
        ("features", tuple[str, ...], ()),
        ("conserve", tuple[str, ...], ()),
        ("insertions", int, 2),
    ],
)
"""The keys of [gen]. An operation is true, false, a class, or None if the file does not say."""


class _File(msgspec.Struct):
    title: str = ""
    inventory: str | list[str] = ""
    chart: str = ""
    root: Literal["first", "last"] = "first"
    data: list[str | tuple[str, str]] | dict[str, str] = []
    orderings: list[str] = []
    segments: dict[str, str] = {}
    classes: dict[str, str | list[str]] = {}
    scales: dict[str, list[str]] = {}
    gen: GenTable = msgspec.field(default_factory=GenTable)
    constraints: dict[str, str] | list[str] = {}
    distances: dict[str, float] = {}


ReadChart = Callable[[str], dict[str, str]]
"""From a file's name to its segments' descriptions."""


@checked
def parse_problem(text: str, read_chart: ReadChart | None = None) -> Problem:
    """The problem that this TOML states.

    >>> parse_problem('data = ["pat -> pa"]\\nconstraints = ["*C#", "Max"]').data[0].output
    ('p', 'a')
    """
    file = _decode(text)

    def line(*parts: str) -> str:
        lines = enumerate(text.splitlines(), start=1)
        found = (n for n, row in lines if not row.startswith("#") and all(p in row for p in parts))
        return f"line {n}" if (n := next(found, 0)) else ""

    limits.check("words", len(file.data))
    entries = list(file.data.items() if isinstance(file.data, dict) else file.data)
    inventory = _inventory(file, read_chart, line)
    outputs = [ipa.bare(_sides(entry)[-1]) for entry in entries]
    inventory = inventory.spelled_as(outputs)
    if not file.inventory:
        for entry in entries:
            with located(partial(line, *_sides(entry))):
                forms = [part for side in _sides(entry) for part in split_morphemes(side)[0]]
                inventory = inventory.including(forms)
    root, data = -(file.root == "last"), []
    for entry in entries:
        with located(partial(line, *_sides(entry))):
            sides = _sides(entry)
            if len(sides) > 2:
                raise PhonoError(f"'{entry}' has two arrows; write one pair in each string")
            output = inventory.read(" ".join(split_morphemes(sides[-1])[0]))
            data.append(Datum(read_input(sides[0], inventory, root), output))
    phonology = _phonology(file, inventory, line)
    return Problem(phonology, tuple(data), file.title, root, bool(file.inventory))


def read_gen(table: GenTable, constraints: Sequence[Constraint]) -> Gen:
    """The GEN that a table states for a problem with these constraints."""
    options, classes = msgspec.structs.asdict(table), {}
    kinds = {"", *(constraint.syntax.kind for constraint in constraints)}
    for operation in OPERATIONS:
        given = options.pop(operation.name)
        if given or (given is None and operation.constraint.lower() in kinds):
            classes[operation.name] = given if isinstance(given, str) else ANY
    return Gen(classes, **options)


def gen_table(gen: Gen) -> dict[str, Any]:
    """A GEN as the keys of [gen]."""
    classes = {operation.name: gen.operations.get(operation.name, "") for operation in OPERATIONS}
    table = {name: text == ANY or text or False for name, text in classes.items()}
    return table | {key: value for key, value in vars(gen).items() if value and key != "operations"}


def _decode(text: str) -> _File:
    try:
        tables: dict[str, Any] = tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        hint = 'names and values with symbols go in straight quotes, as in "*C#" = "*C#"'
        raise PhonoError(f"this is not valid TOML: {error}; {hint}") from None
    except RecursionError:
        raise PhonoError("its lists or tables are nested too deeply") from None
    except ValueError:  # Python's own limit on the digits of an integer
        raise PhonoError("it has a number that is far too long") from None
    # TOML puts a list that is written below a [table] inside it, which nobody means.
    for table in [value for value in tables.values() if isinstance(value, dict)]:
        for key in ("data", "orderings"):
            if key not in tables and isinstance(table.get(key), list):
                tables[key] = table.pop(key)
    for keys, shape in ((tables, _File), (tables.get("gen"), GenTable)):
        for key in keys if isinstance(keys, dict) else ():
            if key not in shape.__struct_fields__:
                at = re.search(rf"^\W*{re.escape(key)}\b", text, re.MULTILINE)
                with located(f"line {text.count(chr(10), 0, at.end()) + 1}" if at else ""):
                    raise unknown("key", key, shape.__struct_fields__)
    try:
        return msgspec.convert(tables, _File)
    except msgspec.ValidationError as error:
        raise PhonoError(str(error).replace("$.", "").replace("`", "'")) from None


def _sides(entry: str | tuple[str, str]) -> list[str]:
    """An entry's input and output. A form alone is both."""
    return [
        s.strip() for s in (re.split(r"->|→|=>|\s>\s", entry) if isinstance(entry, str) else entry)
    ]


def _inventory(file: _File, read_chart: ReadChart | None, line: Callable[..., str]) -> Inventory:
    if file.chart and read_chart is None:
        raise PhonoError("a problem that names a chart must be read from a file")
    segments = (read_chart(file.chart) if read_chart and file.chart else {}) | file.segments
    listed = file.inventory if isinstance(file.inventory, str) else " ".join(file.inventory)
    classes = {k: v if isinstance(v, str) else " ".join(v) for k, v in file.classes.items()}
    with located(line("inventory")):
        symbols = tuple(dict.fromkeys(listed.replace(",", " ").split()))
        inventory = Inventory(symbols, segments, classes, file.scales)
        _ = inventory.features
    return inventory


def _check(phonology: Phonology, line: Callable[..., str]) -> None:
    """Compile every definition now, while its line is known."""
    inventory = phonology.inventory
    for names, compile_one in ((inventory.classes, one_class), (inventory.scales, dimension)):
        for name in names:
            with located(line(name, "=")):
                compile_one(name, inventory)
    for constraint in phonology.constraints:
        with located(line(constraint.definition)):
            constraint.compile(inventory)
    _ = phonology.moves, phonology.members, phonology.fusions


def _phonology(file: _File, inventory: Inventory, line: Callable[..., str]) -> Phonology:
    listed = file.constraints
    named = listed.items() if isinstance(listed, dict) else [(text, text) for text in listed]
    constraints = tuple(Constraint(name, definition) for name, definition in named)
    limits.check("constraints", len(constraints))
    for constraint in constraints:
        with located(partial(line, constraint.definition)):
            _ = constraint.syntax
    phonology = Phonology(inventory, constraints, read_gen(file.gen, constraints))
    if inventory.symbols:  # otherwise the words that it is used with will bring the segments
        _check(phonology, line)
    orderings: list[Ordering] = []
    for chain in file.orderings:
        with located(line(chain)):
            orderings += read_orderings(chain, phonology.names)
    distances = {}
    for pair, distance in file.distances.items():
        with located(line(pair)):
            sides = ["".join(inventory.read(side.strip(" ∅0"))) for side in pair.split("~")]
            if len(sides) != 2 or any(side and side not in inventory.index for side in sides):
                raise PhonoError(f"'{pair}' should be two segments, as in 'd ~ t' or 'd ~ ∅'")
            distances[sides[0], sides[1]] = distance
    orderings += orderings_from_distances(phonology, distances) if distances else ()
    return replace(phonology, orderings=tuple(dict.fromkeys(orderings)))
