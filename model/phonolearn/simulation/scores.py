"""How well an analysis recovers a generated language."""

from collections import defaultdict
from dataclasses import dataclass

from phonolearn.analysis import Analysis
from phonolearn.inference.prediction import Prediction, predict
from phonolearn.segments.inventory import Form
from phonolearn.segments.natural import voicing_twins
from phonolearn.simulation.generator import Language

TEST_FORMS = [(stem, suffix) for suffix in "zd" for stem in ("apa", "apak", "apag")]
"""The inputs of Driscoll's table (6)."""

Share = tuple[int, int]
"""How many, and out of how many."""


@dataclass(frozen=True)
class Score:
    """One learner on one language. A tie on a test form counts as wrong."""

    found: bool
    shows_epenthesis: bool
    paradigm: tuple[str, ...]
    right: bool
    unflagged: Share
    """Test forms that are wrong with no alternative listed."""
    unseen: Share
    allomorph_sets: Share
    decoys_merged: int
    cuts: Share


def score(language: Language, analysis: Analysis, *, thorough: bool = True) -> Score:
    """Score an analysis. Only a `thorough` score looks at alternatives and unseen words."""
    tests = [language.word(tuple(stem), tuple(suffix)) for stem, suffix in TEST_FORMS]
    found = analysis.grammar is not None
    predictions = predict(analysis, ["-".join(w.underlying) for w in tests]) if found else []
    wrong = [p for p, word in zip(predictions, tests) if p.ties or p != word.surface]
    unflagged = sum(not p.alternatives for p in wrong) if thorough else 0
    gold_sets = _allomorph_sets(language)
    learned = [frozenset(affix.allomorphs) for affix in analysis.affixes]
    alternating = [morphs for morphs in gold_sets if len(morphs) > 1]
    decoys = [{language.spell(affix) for affix in pair} for pair in language.decoys]
    cuts = sum(a.morphs == b.morphs for a, b in zip(analysis.words, language.gold))
    return Score(
        found,
        shows_epenthesis(language),
        tuple(map(_shown, predictions)),
        found and not wrong,
        (unflagged, len(tests)),
        _unseen(language, analysis) if thorough else (0, 0),
        (sum(morphs in learned for morphs in alternating), len(alternating)),
        sum(any(_both(pair, morphs, language) for morphs in learned) for pair in decoys),
        (cuts, len(language.gold)),
    )


def shows_epenthesis(language: Language) -> bool:
    """Whether a one-obstruent suffix has no twin, of either voicing, with the inserted vowel."""
    twins, vowel = voicing_twins(language.rules.inventory), language.rules.inserted
    return any(
        not {(affix[0], vowel), (twins[affix[0]], vowel)} & set(language.affixes)
        for affix in language.affixes
        if len(affix) == 1 and affix[0] in twins
    )


def _shown(prediction: Prediction) -> str:
    return "~".join([prediction, *prediction.ties])


def _both(decoys: set[str], morphs: frozenset[str], language: Language) -> bool:
    """Whether one morpheme has a morph that starts with each decoy's consonant, in any voicing."""
    twins, edge = voicing_twins(language.rules.inventory), -1 if language.prefixes else 0
    starts = {morph[edge] for morph in morphs if morph}
    return all({d[edge], twins.get(d[edge])} & starts for d in decoys)


def _allomorph_sets(language: Language) -> set[frozenset[str]]:
    """Each affix's attested morphs. Affixes that always sound alike count as one."""
    morphs: dict[tuple[Form, ...], set[str]] = defaultdict(set)
    sounds = {
        affix: tuple(language.rules.apply(stem + affix) for stem in language.stems[:200])
        for affix in language.affixes
    }
    for (_, affix), word in zip(language.pairs, language.gold):
        morphs[sounds[affix]].add(word.morphs[1 - word.root])
    return set(map(frozenset, morphs.values()))


def _unseen(language: Language, analysis: Analysis) -> Share:
    """Each attested stem with each affix that it was not seen with, from the learner's own forms.

    The learner's form of a morpheme is the one that parses most of that morpheme's words.
    """
    given: dict[tuple[int, Form], list[str]] = defaultdict(list)
    for pair, word in zip(language.pairs, analysis.words):
        given[0, pair[0]].append(word.underlying[word.root])
        for morphemes, root, _ in (parse.derivation.input for parse in word.parses):
            affixes = (*morphemes[:root], *morphemes[root + 1 :])
            given[1, pair[1]].append("".join(sum(affixes, ())))
    own = {key: max(sorted(set(forms)), key=forms.count) for key, forms in given.items()}
    stems, others = ([form for side, form in own if side == n] for n in (0, 1))
    seen = set(language.pairs)
    pairs = [(stem, affix) for stem in stems for affix in others if (stem, affix) not in seen]
    if analysis.grammar is None:
        return 0, len(pairs)
    shape = "{1}-<{0}>" if language.prefixes else "<{0}>-{1}"
    outputs = predict(
        analysis, [shape.format(own[0, stem], own[1, affix]) for stem, affix in pairs]
    )
    right = (not p.ties and p == language.word(*pair).surface for p, pair in zip(outputs, pairs))
    return sum(right), len(pairs)
