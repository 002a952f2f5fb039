"""Parse the words again under the grammar, so that the grammar corrects the lexicon."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from math import log2

from phonolearn.candidates.forms import Candidate, Underlying
from phonolearn.grammar.phonology import Phonology
from phonolearn.learners.joint.cut_table import PREFIX, STEM, SUFFIX
from phonolearn.search import exact
from phonolearn.segments.inventory import Form, remainders
from phonosolver.grammar import Weights

Column = tuple[Form, Form]
"""An underlying prefix and suffix."""
_MOST_FORMS_A_WORD = 6
_TYPO_BITS = 4
"""How unlikely a stem with one word must be before that word is taken for a slip."""
_FEWEST_SLIPS = 3


@dataclass
class Parses:
    """Each word's derivations, best first. A word with none may have the form that was meant."""

    derived: dict[Form, list[Candidate]]
    meant: dict[Form, Candidate]


def parse_again(
    words: Sequence[Form], inputs: Iterable[Underlying], phonology: Phonology, weights: Weights
) -> Parses:
    """Combine the stems and affixes of `inputs` freely, and keep those that the words need."""
    given = dict.fromkeys(inputs)
    stems = sorted({form.morphemes[STEM] for form in given})
    columns = [c for c, _ in Counter(map(_column, given)).most_common()]
    columns = columns[: max(_MOST_FORMS_A_WORD * len(words), 5000) // len(stems)]
    forms = [
        Underlying((prefix, stem, suffix), STEM) for stem in stems for prefix, suffix in columns
    ]
    outputs: dict[Form, list[Candidate]] = defaultdict(list)
    for best in exact.optima(phonology, weights, list(dict.fromkeys([*given, *forms])), most=2):
        if len(best) == 1:
            outputs[best[0].output].append(best[0])
    derived = {word: outputs[word] for word in words if word in outputs}
    _drop_needless_affixes(derived)
    uses = Counter(stem for found in derived.values() for stem in set(map(_stem, found)))
    for found in derived.values():
        stem = max(map(_stem, found), key=lambda stem: (uses[stem], -len(stem), stem))
        found[:] = [parse for parse in found if _stem(parse) == stem]
    meant = _slips(words, derived, outputs)
    return Parses({word: found for word, found in derived.items() if word not in meant}, meant)


def _stem(parse: Candidate) -> Form:
    return parse.input.morphemes[STEM]


def _column(form: Underlying) -> Column:
    return form.morphemes[PREFIX], form.morphemes[SUFFIX]


def _drop_needless_affixes(derived: dict[Form, list[Candidate]]) -> None:
    """Drop an affix if others derive its words too, or if it has next to no words of its own."""
    users: dict[Column, list[Form]] = defaultdict(list)
    for word, found in derived.items():
        for column in {_column(parse.input) for parse in found}:
            users[column].append(word)
    sizes = sorted(map(len, users.values()))
    stray = sizes[len(sizes) * 3 // 4] / 15 if sizes else 0
    stems = Counter(_stem(found[0]) for found in derived.values())

    def changes(column: Column) -> int:
        parses = (
            p for word in users[column][:50] for p in derived[word] if _column(p.input) == column
        )
        return sum(len(parse.changes()) for parse in parses)

    for column in sorted(users, key=lambda c: (len(users[c]), -changes(c), c)):
        own = [w for w in users[column] if all(_column(p.input) == column for p in derived[w])]
        # A word with no affix and a stem of its own is merely a word that was not cut.
        evidence = own if any(column) else [w for w in own if stems[_stem(derived[w][0])] > 1]
        if not own or (
            len(evidence) < stray and len(users[column]) - len(own) + len(evidence) < 3 * stray
        ):
            for word in users[column]:
                derived[word] = [p for p in derived[word] if _column(p.input) != column]
    for word in [word for word, found in derived.items() if not found]:
        del derived[word]


def _slips(
    words: Sequence[Form],
    derived: dict[Form, list[Candidate]],
    outputs: dict[Form, list[Candidate]],
) -> dict[Form, Candidate]:
    """For words with no parse, or a stem of their own: a regular form one edit away."""
    own = {word: _stem(found[0]) for word, found in derived.items()}
    uses = Counter(own.values())
    columns = {_column(parse.input) for found in derived.values() for parse in found}
    # If stems have their usual share of the affixes, how likely is it that one has just one?
    rate = min(len(derived) / max(len(uses) * len(columns), 1), 0.99)
    lonely = len(columns) * rate * (1 - rate) ** (len(columns) - 1)
    suspicious = lonely > 0 and -log2(lonely) > _TYPO_BITS
    doubtful = [w for w in words if w not in derived or (suspicious and uses[own[w]] == 1)]
    wanted = defaultdict(list)
    for word in doubtful:
        for key in remainders(word):
            wanted[key].append(word)
    near: dict[Form, list[Candidate]] = defaultdict(list)
    for output, found in outputs.items() if doubtful else ():
        for word in {w for key in remainders(output) for w in wanted.get(key, ())}:
            if _is_slip(word, output):
                near[word] += [
                    p
                    for p in found
                    if uses[_stem(p)] and _column(p.input) in columns and _stem(p) != own.get(word)
                ]

    def weakness(guess: Candidate) -> tuple[bool, bool]:
        """A guess is poor if its stem has just one word too, or if it was heard anyway."""
        return uses[_stem(guess)] == 1, guess.output in derived

    meant = {word: min(near[word], key=weakness) for word in doubtful if near[word]}
    sure = {w: p for w, p in meant.items() if weakness(p) <= (False, w not in derived)}
    # If the list clearly has typos, even a doubtful one is likelier than a stem with one word.
    noisy = len(sure) >= max(_FEWEST_SLIPS, 2 * lonely * len(uses))
    return meant if noisy else sure


def _is_slip(a: Form, b: Form) -> bool:
    """For forms that share a remainder: whether one segment, or one swap, is all that differs."""
    unlike = [n for n, (x, y) in enumerate(zip(a, b)) if x != y]
    return len(a) != len(b) or (bool(unlike) and unlike[-1] - unlike[0] <= (sorted(a) == sorted(b)))
