"""From text in the notation to a syntax tree, with errors that point at the place."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache, lru_cache
from typing import NamedTuple

from lark import Lark, Token, Tree, UnexpectedInput

from phonolearn.candidates.operations import OPERATIONS
from phonolearn.text import width_of
from phonosolver.errors import PhonoError, unknown

Node = Tree[Token] | Token
"""A class: a word, a feature matrix or an edge, or the union or complement of others."""

_KINDS = ["Ident", "Ident-Adj", "*Map", "Max", "Dep", "Contiguity", "Agree", "*"]
_KINDS += [operation.constraint for operation in OPERATIONS if operation.constraint]
_EXPECTED = {
    "KIND": "a kind of constraint, as in *CC# or Max",
    "MATRIX": "a class",
    "LPAR": "'('",
    "FEATURE": "a feature, as in (voice)",
    "NARROWING": "'of CLASS', 'to CLASS', 'in root|affix', 'at POSITION'",
    "SLASH": "'/ LEFT _ RIGHT'",
    "_GAP": "'_'",
}


class Definition(NamedTuple):
    """A constraint's parts. `kind` is in lower case, and is "*" for a ban.

    `sequences` are the runs of classes that it is about. `clauses` has the run after "on", "of",
    "to", "in" or "at", and those on the "left" and "right" of an environment.
    """

    kind: str
    features: list[Token]
    sequences: list[Tree[Token]]
    clauses: dict[str, Tree[Token]]


class _Placed(PhonoError):
    """An error, and the index of the character that it is about."""


@lru_cache(maxsize=4096)
def parse_definition(text: str) -> Definition:
    """A constraint's syntax.

    >>> found = parse_definition("Ident(voice) in root")
    >>> found.kind, *map(str, found.features), *found.clauses
    ('ident', 'voice', 'in')
    >>> parse_definition("Max V")
    Traceback (most recent call last):
    phonosolver.errors.PhonoError: 'V' is not understood; expected '(' or 'of CLASS', ...
        Max V
            ^
    """
    tree = _parse(text, "definition")
    found = Definition("*" if tree.data == "ban" else "agree", [], [], {})
    for part in filter(None, tree.children):
        if isinstance(part, Token) and part.type == "FEATURE":
            found.features.append(part)
        elif isinstance(part, Token):
            found = found._replace(kind=part.lower())
        elif part.data == "sequence":
            found.sequences.append(part)
        else:
            keys = {"tier": ["on"], "environment": ["left", "right"]}.get(part.data)
            runs = zip(keys, part.children) if keys else [part.children]
            found.clauses.update((str(key), run) for key, run in runs if isinstance(run, Tree))
    return found


@lru_cache(maxsize=4096)
def parse_classes(text: str) -> Tree[Token]:
    """The syntax of some classes in a row."""
    return _parse(text, "sequence")


@contextmanager
def at(node: Node) -> Iterator[None]:
    """Blame an error in this block on a node, unless it points somewhere already."""
    try:
        yield
    except PhonoError as error:
        if isinstance(error, _Placed) or "\n" in str(error):
            raise
        first = node if isinstance(node, Token) else next(node.scan_values(bool))
        raise _Placed(str(error), first.start_pos) from None


@contextmanager
def pointing(text: str) -> Iterator[None]:
    """Show `text` below an error that is blamed on a node of it, with a caret at the node."""
    try:
        yield
    except _Placed as error:
        message, place = error.args
        raise PhonoError(f"{message}\n    {text}\n    {' ' * width_of(text[:place])}^") from None


def _parse(text: str, start: str) -> Tree[Token]:
    with pointing(text):
        try:
            return _parser().parse(text, start)
        except UnexpectedInput as error:
            ended = getattr(getattr(error, "token", None), "type", "") == "$END"
            place = len(text) if ended else error.pos_in_stream or 0
            accepted = error.interactive_parser.accepts()  # type: ignore[no-untyped-call]
            raise _mistake(text, place, accepted) from None


def _mistake(text: str, place: int, accepted: set[str]) -> _Placed:
    for opening, closing in ("[]", "{}", "()"):
        if closing not in text[(start := text.rfind(opening, 0, place + 1)) :] and start >= 0:
            return _Placed(f"'{opening}' is never closed", start)
    wanted = " or ".join(words for name, words in _EXPECTED.items() if name in accepted)
    what = f"'{text[place:].split()[0]}' is not understood" if text[place:] else "it ends too soon"
    return _Placed(f"{what}; expected {wanted or 'nothing more'}", place)


def _known_kind(token: Token) -> Token:
    with at(token):
        if token.lower() not in map(str.lower, _KINDS):
            raise unknown("kind of constraint", token, _KINDS)
    return token


@cache
def _parser() -> Lark:
    options = {"start": ["definition", "sequence"], "lexer_callbacks": {"KIND": _known_kind}}
    return Lark.open("notation.lark", rel_to=__file__, parser="lalr", **options)
