"""IPA as people type it: where one symbol ends, and which spellings are the same symbol."""

import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache

TIE = "\u0361"
STRESS = "ˈˌ"
PROSODY = f"{STRESS}.‿"
"""Stress marks, syllable dots and links are not segments: they stay in a word's spelling only."""

TONES = "˥˦˧˨˩¹²³⁴⁵"
_LOOSE_TONE = re.compile(rf" +(?=[{TONES}])")

_NO_PROSODY = str.maketrans("", "", PROSODY)
_MARK = "\u0300-\u035b\u035d-\u0360\u0362-\u036fʰʱʲʷˠˤˀʼ’ːˑ:˞ˡᵊ" + TONES
_LETTER = rf"[ⁿᵐᵑ]?[^\s{PROSODY}][{_MARK}]*"
SYMBOL = re.compile(rf"{_LETTER}(?:[\u0361\u035c][{_MARK}]*{_LETTER})*")

_SAME = str.maketrans(
    {
        "g": "ɡ",
        ":": "ː",
        "’": "ʼ",
        "\u035c": TIE,
        "\u030a": "\u0325",
        "\u030d": "\u0329",
        "ε": "ɛ",
        "γ": "ɣ",
        "φ": "ɸ",
        "ǝ": "ə",
        "ә": "ə",
        "ʧ": "t͡ʃ",
        "ʤ": "d͡ʒ",
        "ʦ": "t͡s",
        "ʣ": "d͡z",
        "ʨ": "t͡ɕ",
        "ʥ": "d͡ʑ",
    }
)


def bare(form: str) -> str:
    """A form without the slashes or brackets around it.

    >>> bare(" /pat/ "), bare("[pat]")
    ('pat', 'pat')
    """
    form = form.strip()
    return form[1:-1].strip() if form[:1] + form[-1:] in ("//", "[]") and len(form) > 1 else form


def symbols(text: str) -> list[str]:
    """Each letter with its diacritics, and tied letters together.

    >>> symbols("ˈt͡ʃa:.pʰa")
    ['t͡ʃ', 'a:', 'pʰ', 'a']
    """
    return SYMBOL.findall(text)


def segment_pattern(known: Sequence[str]) -> re.Pattern[str]:
    """Matches one segment, where some `known` segments are several letters with no tie."""
    joined = sorted((s for s in known if len(symbols(s)) > 1), key=lambda s: (-len(s), s))
    return re.compile("|".join([*(f"{re.escape(s)}[{_MARK}]*" for s in joined), SYMBOL.pattern]))


def with_tones_joined(text: str) -> str:
    """A form with no space between a segment and its tone."""
    return _LOOSE_TONE.sub("", text)


def has_tones_apart(forms: Sequence[str]) -> bool:
    """Whether any of these forms writes a tone as a token of its own."""
    return bool(_LOOSE_TONE.search("\n".join(forms)))


def tokens(text: str) -> list[str]:
    """The segments of a form that has spaces between them."""
    return with_tones_joined(text.translate(_NO_PROSODY)).split()


@lru_cache(maxsize=4096)
def canonical(segment: str) -> str:
    """One spelling for all the ways to type a segment.

    >>> canonical("ʧ") == canonical("tʃ") == canonical("t͜ʃ")
    True
    """
    return TIE.join(symbols(unicodedata.normalize("NFD", segment).translate(_SAME)))


def is_spaced(forms: Sequence[str]) -> bool:
    """Whether these forms put spaces between segments, rather than between words."""
    chunks = [form.split() for form in forms[:: len(forms) // 500 + 1]]
    several = [chunk for form in chunks if len(form) > 1 for chunk in form]
    most_forms = 2 * sum(len(form) > 1 for form in chunks) >= len(chunks)
    return most_forms and 2 * sum(len(symbols(chunk)) == 1 for chunk in several) > len(several)
