"""Tell a table's headings and labels from its transcriptions."""

import re
from collections.abc import Sequence
from difflib import SequenceMatcher
from itertools import permutations
from statistics import mean

WORD_HEADERS = re.compile(
    r"(word|word ?form|form|surface( form)?|ipa|transcription|token|phon_form|pronunciation)s?",
    re.IGNORECASE,
)
"""What heads a word list."""
LABEL_HEADERS = re.compile(
    r"(lexeme|lemma|headword|gloss|meaning|translation|english|spelling|ortho|orth?ogra\w+"
    r"|written|ur|underlying|id|index|item|label|class|gender|pos|count|freq(uency)?|no\.|#)"
    r"(e?s|[ _]forms?)?",
    re.IGNORECASE,
)
"""What heads a column that holds no surface forms."""
_CELL_NAMES = re.compile(
    r"(singular|plural|infinitive|imperative|past|present|future|nominative|accusative|genitive"
    r"|dative|(in)?definite|participle|diminutive|possessive|noun|verb|adjective"
    r"|locative|ablative|vocative|instrumental|ergative|absolutive|subjunctive|indicative|gerund"
    r"|(im)?perfect(ive)?|progressive|preterite|aorist|passive|causative|negative"
    r"|masculine|feminine|neuter|comparative|superlative)s?",
    re.IGNORECASE,
)
_ABBREVIATIONS = re.compile(
    r"(nom|acc|gen|dat|loc|voc|ab[ls]|all|erg|ins(tr?)?|ess|ine|ela|(in)?def|(im)?perf|i?pfv|imp|inf"
    r"|ind|pr[fs]|pre[st]|pst|past|fut|pass|part|prog|poss|neg|masc|fem|neut|sg|pl|du"
    r"|[\W\d]){1,6}"
)
"""Glosses after the Leipzig rules. One alone may be a word, but not a whole row of them."""
_TYPED_AS_A_LABEL = re.compile(
    r"[A-Z][^A-Z]{2}.*|[A-Z\W]{2,}|\w+_[\w.]+|\d(sg|pl|du).*|.*\b(sg|pl)\b.*"
)
_PHONETIC = re.compile("[ŋɐ-ʯʰːˈ]")
"""Letters that mark a transcription, or with a hyphen a column that is named by its affix."""
_AKIN = 0.6
"""The likeness of two forms of one lexeme is seldom below this."""
_BEYOND_CHANCE = 0.15
_FEWEST_ROWS, _MOST_ROWS, _MOST_COLUMNS = 3, 30, 6


def is_label(text: str) -> bool:
    """Whether a cell is a title or a header, as no transcription would be."""
    patterns = WORD_HEADERS, LABEL_HEADERS, _CELL_NAMES, _TYPED_AS_A_LABEL
    several_words = len(re.findall(r"[A-Za-z]{3,}\W* ", f"{text} ")) > 1
    return several_words or any(pattern.fullmatch(text) for pattern in patterns)


def is_second_header(cells: Sequence[str]) -> bool:
    """Whether a row has nothing but names of paradigm cells, as under a header in two lines."""
    return len(cells) > 1 and all(
        _CELL_NAMES.fullmatch(c) or _ABBREVIATIONS.fullmatch(c) for c in cells
    )


def is_abstract(cells: Sequence[str]) -> bool:
    """Whether most cells are written as underlying forms or bound stems: /rad/ or rad-."""
    filled = list(filter(None, cells))
    return 2 * sum(bool(re.fullmatch(r"/.+/|.+-|-.+", cell)) for cell in filled) > len(filled)


def could_be_a_word_list(cells: Sequence[str]) -> bool:
    """Whether a column is of different words, none of which looks like a gloss."""
    filled = list(filter(None, cells))
    return len(set(filled)) > 0.9 * len(filled) and not any(map(is_label, filled))


def holds_words(first: Sequence[str], columns: Sequence[Sequence[str]]) -> bool:
    """Whether a first row is one more lexeme: two of its cells differ as the words below do.

    >>> holds_words(["kat", "kats"], [["dɔɡ", "bʊk"], ["dɔɡz", "bʊks"]])
    True
    >>> holds_words(["sg", "sgdef"], [["dɔɡ", "bʊk"], ["dɔɡz", "bʊks"]])
    False
    """
    if any(map(is_label, first)) or all(map(_ABBREVIATIONS.fullmatch, first)):
        return False
    if len(first) > 1 and any(_PHONETIC.search(c) and not {"-", "+"} & set(c) for c in first):
        return True
    cells = first[:_MOST_COLUMNS]

    def inflects(a: int, b: int) -> bool:
        one, other = cells[a], cells[b]
        if not 1 < len(one) <= len(other):
            return False
        edge = -1 if one[0] == other[0] else 0  # where the affix would be
        same_affix = other[edge] in {word[edge] for word in columns[b] if word}
        same_letters = set(one + other) <= set("".join([*columns[a], *columns[b]]))
        if _likeness(one, other) >= _AKIN:
            return same_affix or same_letters
        return same_affix and same_letters and one[0] == other[0]

    akin = {n for pair in permutations(range(len(cells)), 2) if inflects(*pair) for n in pair}
    return len(akin) >= max(2, len(cells) - 1)  # one cell may be a gloss


def unrelated(columns: Sequence[Sequence[str]]) -> list[int]:
    """The columns that resemble no other column in their own row more than in the next row.

    >>> unrelated([["Rad", "Katze", "Brot"], ["rat", "kot", "xlep"], ["rada", "kota", "xleba"]])
    [0]
    """
    rows = list(zip(*columns))
    rows = rows[:: len(rows) // (4 * _MOST_ROWS) + 1]

    def related(a: int, b: int) -> bool | None:
        pairs = [(row[a], row[b]) for row in rows if row[a] and row[b]][:_MOST_ROWS]
        if len(pairs) < _FEWEST_ROWS:
            return None
        own = mean(_likeness(*pair) for pair in pairs)
        shifted = (_likeness(pairs[n - 1][0], word) for n, (_, word) in enumerate(pairs))
        return own >= _AKIN or own - mean(shifted) > _BEYOND_CHANCE + 0.3 / len(pairs)

    def stands_alone(a: int) -> bool:
        compared = False
        for b in range(len(columns)):
            if b != a and (verdict := related(a, b)) is not None:
                if verdict:
                    return False
                compared = True
        return compared

    return list(filter(stands_alone, range(len(columns))))


def _likeness(a: str, b: str) -> float:
    """The share of the shorter text's letters that the other has in the same order."""
    a, b = (text[:100].replace(" ", "") for text in (a, b))
    shared = sum(block.size for block in SequenceMatcher(None, a, b).get_matching_blocks())
    return shared / max(min(len(a), len(b)), 1)
