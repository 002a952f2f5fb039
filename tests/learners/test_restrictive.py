"""What a fitted grammar does with inputs that it has never seen."""

from unicodedata import normalize

import pytest

import phonolearn
from phonolearn import fit, parse_problem

FLAPPING = """
data = ["ta", "aɾa", "at"]
constraints = ["*VtV", "*ɾ", "Ident(tap)"]
[gen]
change = "C"
features = ["tap", "sonorant", "continuant", "approximant", "voice"]
delete = false
insert = false
"""
every_kind = pytest.mark.parametrize("backend", ["lp", "bcd"])


@every_kind
def test_allophones_keep_to_their_environments(backend):
    analysis = fit(parse_problem(FLAPPING), backend=backend)
    assert phonolearn.predict(analysis, "ata", "ɾaɾ", "atatata") == ["aɾa", "tat", "aɾaɾaɾa"]


def test_weights_imitate_the_ranking_in_powers_of_ten():
    assert fit(parse_problem(FLAPPING)).weights == {"*VtV": 100, "*ɾ": 10, "Ident(tap)": 1}


def test_allophones_do_so_beside_a_gang_effect():
    problem = parse_problem("""
        inventory = "a t d p ɸ"
        data = ["da", "ad", "d -> t", "pa", "aɸa"]
        constraints = ["*#d", "*d#", "*VpV", "*ɸ", "Ident(voice)", "Ident(continuant)"]
        [gen]
        change = "C"
        features = ["voice", "continuant", "delayed_release"]
        delete = false
        insert = false""")
    assert fit(problem, backend="bcd").status == "inconsistent"
    assert phonolearn.predict(fit(problem), "apa", "ɸa") == ["aɸa", "pa"]


def test_learn_ranks_a_users_unviolated_markedness_above_the_violated():
    rows = [{"a": stem, "b": stem + "n"} for stem in ("taɾa", "naɾa", "ta", "aɾana")]
    phonology = parse_problem(FLAPPING.replace('data = ["ta", "aɾa", "at"]', ""))
    weights = phonolearn.learn(rows, phonology=phonology).weights
    assert weights["*VtV"] > weights["*ɾ"] + weights["Ident(tap)"]


def test_harmony_does_not_tire_in_a_long_word():
    problem = parse_problem("""
        data = ["ti-tɨ-tɨ -> tititi", "tɨ-ti -> tɨtɨ"]
        constraints = ["Agree(front) on V", "Ident(front)", "Ident(front) in root"]
        gen = { features = ["front"], delete = false, insert = false }""")
    assert fit(problem).predict("ti-tɨ-tɨ-tɨ-tɨ-tɨ-tɨ") == "ti" * 7


@every_kind
@pytest.mark.parametrize(
    ("data", "ban", "features", "new", "expected"),
    [
        (["laz -> las", "laz-a -> laza", "va"], "*[-son +voice]#", ["voice"], "lav", "laf"),
        (["las", "laza", "va"], "*[-son +voice]#", ["voice"], "lav", "laf"),
        (["an -> ãn", "ti"], "*[+syl -nasal]n", ["nasal"], "tin", "tĩn"),
        (["a-ba -> aβa", "ɡa"], "*V[-cont]V", ["cont", "delrel"], "aɡa", "aɣa"),
        (["an-pa -> ampa", "anta", "ka"], "Agree(place) [+nasal] C", ["place"], "an-ka", "aŋka"),
        (["et-a -> ete", "ota"], "Agree(front) on V", ["front", "back", "low"], "et-o", "etø"),
    ],
)
def test_a_change_extends_to_a_segment_whose_counterpart_no_word_has(
    data, ban, features, new, expected, backend
):
    faithfulness = [f"Ident({features[0]}){where}" for where in ("", " / _ V", " at initial")]
    text = f"data = {data}\nconstraints = {[ban, *faithfulness]}\n"
    text += f"gen = {{ features = {features}, delete = false, insert = false }}"
    prediction = fit(parse_problem(text), backend=backend).predict(new)
    assert prediction == normalize("NFC", expected)


def test_an_inventory_that_is_listed_stays_as_it_is():
    text = 'data = ["az -> as", "aza", "va"]\nconstraints = ["*[-son +voice]#", "Ident(voice)"]\n'
    text += 'gen = { features = ["voice"], delete = false, insert = false }'
    assert "f" in fit(parse_problem(text)).phonology.inventory.symbols
    assert (
        "f" not in fit(parse_problem(f'inventory = "a z s v"\n{text}')).phonology.inventory.symbols
    )


def test_counterparts_are_left_out_if_no_grammar_can_keep_them_out():
    text = 'data = ["az -> as", "aza", "va"]\nconstraints = ["*[-son +voice]#", "Ident(voice) of {z s}"]\n'
    text += 'gen = { features = ["voice"], delete = false, insert = false }'
    assert fit(parse_problem(text)).status == "solved"


def test_counterparts_that_nothing_chooses_between_are_a_tie():
    text = 'data = ["aba -> aβa", "da"]\nconstraints = ["*V[-cont]V", "Ident(cont)"]\n'
    text += (
        'gen = { features = ["cont", "delrel", "strid", "distr"], delete = false, insert = false }'
    )
    prediction = fit(parse_problem(text)).predict("ada")
    assert {prediction, *prediction.ties} == {"aza", "aða"} and prediction.open
