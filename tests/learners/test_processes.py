"""Kinds of process, each in a small language made by rule."""

import re

import pytest

import phonolearn
from phonolearn.explain.processes import processes


def language(stems, affixes, *rules):
    def surface(form):
        for pattern, result in rules:
            form = re.sub(pattern, result, form)
        return form

    cells = dict(enumerate(affixes.split()))
    return [
        {f"cell {n}": surface(affix.replace("-", stem)) for n, affix in cells.items()}
        for stem in stems.split()
    ]


CASES = {
    "dissimilation at a distance": (
        "kam tirk sarp pon kurn mes dril nik ramp tas vel perk",
        "-i -uri -s",
        [(r"(r[^lr]*u)r", r"\1l")],
        "[+trill] … _",
    ),
    "sibilant harmony": (
        "ʃak sol tuʃ pik ʃim nas kat maʃ lup sin ʃop res",
        "-a -usi -eni",
        [(r"(ʃ[^s]*)s", r"\1ʃ")],
        "[-anterior] … _",
    ),
    "height harmony in every suffix but one": (
        "pik lim fun tum kat pat som kop let tem on end suk lal",
        "-a -ila -isa -ika",
        [(r"([eo][^aeiou]+)i", r"\1e")],
        "[-high -low] … _",
    ),
    "shortening in a closed syllable": (
        "saːp doːs meːk xil tan laːn xat koːm pul",
        "-al -en -hin -ka",
        [(r"ː(?=[^aeiou]{2})", "")],
        "_ C C",
    ),
}


@pytest.mark.parametrize("case", CASES)
def test_the_lexicon_and_the_environment_are_found(case):
    stems, affixes, rules, context = CASES[case]
    analysis = phonolearn.learn(language(stems, affixes, *rules))
    assert [stem.underlying for stem in analysis.stems] == stems.split()
    assert [f"-{affix.underlying}" for affix in analysis.affixes] == affixes.split()
    assert [process.context for process in processes(analysis)] == [context]


def test_a_prefix_keeps_the_vowel_that_mostly_fuses():
    stems = "inda umu eka ota ala lima toka isi ubo kazi pela ila uta bona"
    rows = language(stems, "- na- ŋɡa- wa- kin-", ("a[ie]", "e"), ("a[uo]", "o"), ("aa", "a"))
    analysis = phonolearn.learn(rows)
    assert [affix.underlying for affix in analysis.affixes] == ["na", "ŋɡa", "wa", "kin"]
    assert [process.name for process in processes(analysis)] == ["Coalescence"]


def test_a_short_list_of_whole_paradigms_shows_its_alternation():
    stems = "rad kot leb sok rog nos voz dom sad pop"
    rows = language(stems, "- -a -u", ("d$", "t"), ("b$", "p"), ("g$", "k"), ("z$", "s"))
    analysis = phonolearn.learn([word for row in rows for word in row.values()])
    assert [stem.underlying for stem in analysis.stems] == stems.split()
