import json
import pickle
from functools import cache

import pytest

import phonolearn
from phonolearn import fit, parse_problem
from phonolearn.search import contenders
from phonolearn.search.exact import best_marks

CODAS = """
inventory = "k ɡ i"
data = ["kiɡi"]
constraints = ["*C#", "*#V", "*CC", "Max", "Dep", "Ident(voice)", "Ident(syllabic)"]
gen = { insertions = 1 }
"""


@cache
def harmony():
    rows = "ev evler, kap kaplar, tit titler, kan kanlar, pen penler, bad badlar, nat natlar"
    return phonolearn.learn([dict(zip(("sg", "pl"), row.split())) for row in rows.split(",")])


@pytest.mark.parametrize("backend", ["lp", "bcd"])
def test_an_inputs_answer_does_not_depend_on_the_others(backend):
    analysis, inputs = fit(parse_problem(CODAS), backend=backend), ["ii", "iɡ", "ɡk", "iʒ", "xik"]
    alone = [phonolearn.to_json(phonolearn.predict(analysis, text))[0] for text in inputs]
    assert phonolearn.to_json(phonolearn.predict(analysis, inputs)) == alone
    assert phonolearn.to_json(phonolearn.predict(analysis, inputs[::-1])) == alone[::-1]


def test_the_empty_output_is_shown():
    predictions = phonolearn.predict(fit(parse_problem(CODAS), backend="bcd"), "i")
    assert {predictions[0], *predictions[0].ties} == {"", "ki", "ɡi"}
    assert "∅" in str(phonolearn.report(predictions)).split()


def test_a_form_is_open_exactly_if_another_fitting_grammar_disagrees():
    sure, doubtful = phonolearn.predict(fit(parse_problem(CODAS)), "ɡiki", "kiki-k")
    assert (sure.open, sure.reason, sure.alternatives) == (False, "", [])
    assert doubtful.open and {doubtful, *doubtful.alternatives} >= {"kiki", "kikiki", "kikik"}
    assert pickle.loads(pickle.dumps(doubtful)).alternatives == doubtful.alternatives


@pytest.mark.parametrize("form", ["taːn", "ʈan", "kʰaːtʰaːkʰaːtʰaːn", "tãp"])
def test_a_new_segment_keeps_what_no_constraint_knows_of(form):
    prediction = harmony().predict(form)
    assert (prediction, prediction.ties, prediction.alternatives) == (form, (), [])


def test_a_new_segment_undergoes_a_process_and_keeps_the_rest():
    assert harmony().predict("ev-laːr") == "evleːr"


def test_a_learned_harmony_does_not_tire():
    assert harmony().predict("ev-lar-lar-lar-lar") == "evlerlerlerler"


def test_every_tied_output_has_a_hand_and_no_fatal_mark():
    text = 'inventory = "k i"\ndata = ["ki"]\nconstraints = ["*#V", "Max", "Dep", "*VV"]\ngen = {change = false}'
    lines = str(phonolearn.report(fit(parse_problem(text), backend="bcd"), "iki")).splitlines()
    rows = [line for line in lines if "│" in line][1:]
    assert sorted(row.split()[1] for row in rows if "☞" in row) == ["ki", "kiki"]
    assert all(("☞" in row) != ("!" in row) for row in rows)


def edited(analysis, tmp_path, key, change):
    saved = phonolearn.to_json(analysis)
    saved[key] = change(saved[key])
    (tmp_path / "a.json").write_text(json.dumps(saved))
    return phonolearn.load(tmp_path / "a.json")


@pytest.mark.parametrize(
    ("backend", "key", "change"),
    [
        ("lp", "weights", lambda weights: weights | {"Id(voice)": 10**6}),
        ("bcd", "strata", lambda strata: strata[::-1]),
    ],
)
def test_a_grammar_that_was_edited_is_checked(backend, key, change, tmp_path):
    analysis = edited(fit("german", backend=backend), tmp_path, key, change)
    assert "no longer derive" in str(analysis) and "derives them all" not in str(analysis)
    assert "no longer derives" in analysis.predict("ta").reason
    with pytest.raises(phonolearn.PhonoError, match="no longer derive"):
        phonolearn.save(analysis, tmp_path / "a.txt")


def test_an_edit_that_still_fits_is_no_fault(tmp_path):
    doubled = edited(fit("german"), tmp_path, "weights", lambda w: {c: 2 * w[c] for c in w})
    assert "derives them all" in str(doubled)


def test_an_edit_is_not_hidden_by_the_exact_weights(tmp_path):
    class Thirds:
        def solve(self, support, orderings, **wishes):
            weights = phonolearn.LinearProgram().solve(support, orderings, **wishes).grammar
            return phonolearn.Solution(phonolearn.Weights({c: w / 3 for c, w in weights.items()}))

    analysis = fit("german", backend=Thirds())
    loaded = edited(analysis, tmp_path, "weights", lambda weights: weights | {"Id(voice)": 7})
    assert dict(loaded.grammar) == dict(analysis.grammar) | {"Id(voice)": 7}


def test_other_grammars_derive_the_words_by_the_same_correspondences():
    problem = """
        inventory = "t d a"
        data = ["da-da -> ddad", "a-t -> dat", "d-t -> dat"]
        constraints = [
            "*VV", "*V#", "*+C", "Max(C)", "Max in root", "Max at final", "Contiguity", "Max", "Dep",
            "Ident(voice)", "Ident(syllabic)",
        ]
        gen = { insertions = 1, insert = "a" }"""
    analysis = fit(parse_problem(problem))
    first, second = phonolearn.predict(analysis, "aa", "dt-d")
    assert second.alternatives == analysis.predict("dt-d").alternatives
    phonology, derivations = analysis.phonology, list(analysis.lexicon.derivations.values())
    for witness in (analysis.grammar, *first.witnesses.values(), *second.witnesses.values()):
        best = [best_marks(phonology, derivation.input, witness) for derivation in derivations]
        assert not (
            (phonology.violations(derivations) - best) @ witness.whole(phonology.names)
        ).any()


def test_a_word_wins_under_every_total_order_and_not_just_every_pooled_one():
    problem = """
        inventory = "t d a"
        data = ["aatt -> aat", "a-t -> at"]
        constraints = [
            "*CC", "*#V", "*V#", "Max at initial", "Contiguity", "Uniformity", "Max", "Dep",
            "Ident(voice)", "Ident(syllabic)",
        ]
        gen = { insertions = 1, change = false, insert = "a" }"""
    prediction = fit(parse_problem(problem), backend="bcd").predict("aatt")
    assert (prediction, prediction.ties) == ("aat", ())


@pytest.mark.parametrize("backend", ["lp", "bcd"])
def test_constraints_that_were_edited_so_that_no_grammar_fits(backend, tmp_path):
    def merge(phonology):
        for constraint in phonology["constraints"]:
            if constraint["name"] in ("Dep(a)", "Dep(e)"):
                constraint["definition"] = "Dep(V)"
        return phonology

    prediction = edited(fit("voicing", backend=backend), tmp_path, "phonology", merge).predict(
        "ak-t"
    )
    assert "no longer derives" in prediction.reason


def test_a_word_that_is_too_long_to_check_is_open(monkeypatch):
    analysis = fit("voicing")
    assert not analysis.predict("apak-z").open
    monkeypatch.setattr(contenders, "MOST_WORK", 10)
    assert "too long to check" in analysis.predict("apak-z").reason
