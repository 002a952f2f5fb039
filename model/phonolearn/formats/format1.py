"""The migration from format 1, which has spelled words and no derivations."""

from collections.abc import Mapping, Sequence

import msgspec

from phonolearn.candidates.batches import Inputs
from phonolearn.candidates.forms import Candidate, Datum, Underlying, read_input
from phonolearn.formats.lexicon import SavedWord
from phonolearn.grammar.phonology import Phonology
from phonolearn.morphology.lexicon import Key, Lexicon, Parse
from phonolearn.search import exact
from phonolearn.search.correspondence import likeliest
from phonolearn.segments.alignment import Aligner
from phonolearn.segments.inventory import Form
from phonosolver.errors import PhonoError
from phonosolver.grammar import Grammar


class SavedAffix(msgspec.Struct):
    """An affix, spelled."""

    kind: str
    underlying: str
    allomorphs: tuple[str, ...]
    cell: str | None = None


def migrated_lexicon(
    words: Sequence[SavedWord],
    affixes: Sequence[SavedAffix],
    settings: Mapping[str, str | int],
    phonology: Phonology,
    grammar: Grammar | None,
) -> Lexicon:
    """Each word by the correspondence that wins under `grammar`, or else by the likeliest."""
    inventory, read = phonology.inventory, phonology.inventory.read
    data = []
    for word in words:
        if not word.root < len(word.underlying) == len(word.morphs):
            raise PhonoError(f"the word '{word.surface}' has no root, or unequal parts")
        others = (read_input(text, inventory) for text in word.homophones)
        forms = [Underlying(tuple(map(read, word.underlying)), word.root), *others]
        data.append([Datum(form, read(word.surface)) for form in forms])
    regular = [datum for word, own in zip(words, data) if not word.exception for datum in own]
    found: dict[Datum, Candidate] = {}
    if grammar is not None:
        winners = exact.best(phonology, grammar, Inputs.of([d.input for d in regular], inventory))
        found = {winner.datum: winner for winner in winners}
    rest = likeliest(phonology, [datum for datum in regular if datum not in found])
    found |= {candidate.datum: candidate for candidate in rest if candidate}
    aligner, migrated = Aligner(inventory), []
    for word, own in zip(words, data):
        derivations = [found.get(datum) or Candidate.aligned(datum, aligner) for datum in own]
        parses = [Parse(derivation, derivation.morphs) for derivation in derivations]
        if sum(morphs := tuple(map(read, word.morphs)), ()) == own[0].output:
            parses[0] = Parse(derivations[0], morphs)
        migrated.append(word.word(inventory, parses))
    listed: dict[Key, list[Form]] = {
        (a.kind, read(a.underlying), a.cell): list(map(read, a.allomorphs)) for a in affixes
    }
    cells = list(dict.fromkeys(affix.cell for affix in affixes if affix.cell))
    learned = settings.get("learner") in ("joint", "reference")
    return Lexicon.of(
        migrated, listed, cells, learned=learned, root_last=bool(settings.get("root"))
    )
