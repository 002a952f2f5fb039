"""The lexicon and the words of a saved analysis."""

from collections.abc import Sequence
from itertools import accumulate, pairwise
from typing import Annotated, Any, Literal

import msgspec

from phonolearn.candidates.forms import Candidate, Step, Underlying
from phonolearn.candidates.operations import OPERATIONS
from phonolearn.morphology.lexicon import Lexicon, Morpheme, Parse, Word
from phonolearn.segments.inventory import Form, Inventory
from phonosolver.errors import PhonoError, located

_Index = Annotated[int, msgspec.Meta(ge=0)]
_BY_NAME = {operation.name: operation for operation in OPERATIONS}


class _Parse(msgspec.Struct):
    morphemes: tuple[_Index, ...]
    lengths: tuple[_Index, ...]
    derivation: tuple[list[tuple[_Index, str, Form]]]
    """For each level of the grammar, its unfaithful steps: position, operation and output."""


class SavedWord(msgspec.Struct):
    """A word's keys. Format 1 has no `parses`; in format 2 they are what counts."""

    surface: str
    morphs: tuple[str, ...]
    underlying: tuple[str, ...]
    root: _Index = 0
    exception: bool = False
    expected: str | None = None
    row: int | None = None
    cell: str | None = None
    homophones: tuple[str, ...] = ()
    parses: tuple[_Parse, ...] = ()

    def word(self, inventory: Inventory, parses: Sequence[Parse]) -> Word:
        """The word with these parses."""
        instead = None if self.expected is None else inventory.read(self.expected)
        details = self.exception, instead, self.row, self.cell
        return Word(inventory, self.surface, tuple(parses), *details)


class _Morpheme(msgspec.Struct):
    kind: Literal["stem", "prefix", "suffix"]
    forms: Annotated[tuple[Form, ...], msgspec.Meta(min_length=1)]
    morphs: tuple[Form, ...]
    cell: str | None = None


class SavedLexicon(msgspec.Struct):
    """The morphemes, which parses name by their index."""

    learned: bool
    root_last: bool
    morphemes: list[_Morpheme]


def lexicon_json(lexicon: Lexicon) -> dict[str, Any]:
    """The keys `words`, `affixes` and `lexicon`."""
    morphemes = [
        {key: getattr(m, key) for key in _Morpheme.__struct_fields__} for m in lexicon.morphemes
    ]
    keys = ("kind", "underlying", "allomorphs", "cell")
    return {
        "words": list(map(_word_json, lexicon.words)),
        "affixes": [{key: getattr(affix, key) for key in keys} for affix in lexicon.affixes],
        "lexicon": {
            "learned": lexicon.learned,
            "root_last": lexicon.root_last,
            "morphemes": morphemes,
        },
    }


def _word_json(word: Word) -> dict[str, Any]:
    shown = ((key, getattr(word, key)) for key in SavedWord.__struct_fields__[:-1])
    parses = [
        _Parse(
            numbers,
            tuple(map(len, morphs)),
            ([(at, s.operation.name, s.output) for at, s in c.unfaithful_steps()],),
        )
        for c, morphs, numbers in word.parses
    ]
    return {key: value for key, value in shown if value not in (None, ())} | {"parses": parses}


def read_lexicon(saved: SavedLexicon, words: Sequence[SavedWord], inventory: Inventory) -> Lexicon:
    """The lexicon of format 2. A word whose keys disagree with each other is an error."""
    morphemes = tuple(
        Morpheme(inventory, m.kind, m.forms, m.morphs, m.cell) for m in saved.morphemes
    )
    if (
        strays := {s for m in morphemes for form in m.forms + m.morphs for s in form}
        - inventory.index.keys()
    ):
        raise PhonoError(f"the lexicon has '{min(strays)}', which is not in the inventory")
    found = []
    for word in words:
        with located(f"the word '{word.surface}'"):
            found.append(new := word.word(inventory, [_parse(p, morphemes) for p in word.parses]))
            outputs = {sum(parse.morphs, ()) for parse in new.parses}
            if outputs != {inventory.read(word.surface)} or new.underlying != word.underlying:
                raise PhonoError("it is not what its parses give; save it as .toml to edit words")
    return Lexicon(morphemes, tuple(found), saved.learned, saved.root_last)


def _parse(saved: _Parse, morphemes: Sequence[Morpheme]) -> Parse:
    try:
        own = [morphemes[n] for n in saved.morphemes]
        form = Underlying(tuple(m.forms[0] for m in own), [m.kind for m in own].index("stem"))
        steps = [(at, Step(_BY_NAME[name], output)) for at, name, output in saved.derivation[0]]
    except (LookupError, ValueError):
        raise PhonoError("a parse has no stem, or an unknown morpheme or operation") from None
    derivation = Candidate.making(form, steps)
    output, ends = derivation.output, [0, *accumulate(saved.lengths)]
    consumed = sum(step.operation.consumes for step in derivation.steps)
    shaped = all(len(step.output) == len(step.operation.outputs) for _, step in steps)
    if not shaped or (consumed, ends[-1], len(ends) - 1) != (
        len(form.segments),
        len(output),
        len(own),
    ):
        raise PhonoError("a parse's steps or lengths do not fit its morphemes")
    return Parse(derivation, tuple(output[a:b] for a, b in pairwise(ends)), saved.morphemes)
