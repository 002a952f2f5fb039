from dataclasses import replace

import numpy as np
import pytest
from hypothesis import assume, given, settings, strategies as st

import phonolearn
from oracles import all_candidates, least_sum, naive_marks
from phonolearn import PhonoError, parse_problem
from phonolearn.candidates.forms import read_input

SIX = {
    "apa-z": "apas",
    "apak-z": "apaksa",
    "apag-z": "apagza",
    "apa-d": "apat",
    "apak-d": "apakta",
    "apag-d": "apagda",
}


@pytest.mark.parametrize("backend", ["lp", "bcd", "sampler"])
def test_the_voicing_example_gives_the_papers_forms(backend):
    predictions = phonolearn.predict(phonolearn.fit("voicing", backend=backend), SIX)
    assert predictions == list(SIX.values())
    assert predictions[1].alternatives == []


@pytest.mark.parametrize("backend", ["lp", "bcd"])
def test_the_papers_own_constraints_have_no_grammar(backend):
    text = phonolearn.examples("voicing").partition("# Against all candidates")[0]
    analysis = phonolearn.fit(parse_problem(text), backend=backend)
    assert analysis.status == "inconsistent"
    assert f"over [{analysis.solution.conflict.pairs[0].loser}]" in str(analysis)


def test_a_form_need_only_win_by_one_correspondence():
    # Changing t to a is the smallest step, but deleting t and inserting a is the one that can win.
    problem = """
        inventory = "a t"
        data = ["t -> a"]
        constraints = ["*t", "*##", "Ident(syllabic)", "Max", "Dep"]
        orderings = ["Ident(syllabic) > *t"]"""
    weights = phonolearn.fit(parse_problem(problem)).weights
    assert weights["Max"] + weights["Dep"] < weights["*t"] < weights["Ident(syllabic)"]


def test_clashing_words_are_named():
    problem = 'data = ["ad -> at", "od", "a", "ata"]\nconstraints = ["*d#", "Ident(voice, syl, low)", "Max", "Dep"]'
    conflict = phonolearn.fit(
        parse_problem(problem + "\n[gen]\nfeatures = ['voice']")
    ).solution.conflict
    assert {pair.input for pair in conflict.pairs} == {"ad", "od"}


SMALL = """
inventory = "a t d"
constraints = ["*d#", "*CC", "*VV", "Ident(voice)", "Max", "Dep"]
[gen]
features = ["voice"]
insert = "V"
insertions = 1
"""
forms = st.text("atd", min_size=1, max_size=3)


@settings(max_examples=25)
@given(st.lists(forms, max_size=2, unique=True), forms, st.permutations([1, 2, 4, 8, 16, 32]))
def test_alternatives_are_the_outputs_that_some_fitting_grammar_gives(inputs, new, numbers):
    phonology = parse_problem(SMALL).phonology

    def table(text):
        candidates = all_candidates(phonology, read_input(text, phonology.inventory))
        return np.array(["".join(c.output) for c in candidates]), naive_marks(phonology, candidates)

    data, rows = [], []
    for text in ["a", *inputs]:
        outputs, marks = table(text)
        best = (marks @ numbers).argmin()
        data.append(f"{text} -> {outputs[best] or '∅'}")
        rows += list(marks[outputs != outputs[best]] - marks[best])
    assume(least_sum(np.array(rows)) is not None)
    prediction = phonolearn.fit(parse_problem(f"data = {data}\n{SMALL}")).predict(new)
    outputs, marks = table(new)
    possible = {
        output
        for output, own in dict.fromkeys(zip(outputs.tolist(), map(tuple, marks.tolist())))
        if not (marks[outputs != output] <= own).all(axis=1).any()
        and least_sum(np.vstack([*rows, marks[outputs != output] - own])) is not None
    }
    assert possible <= {prediction, *prediction.alternatives}
    for output, witness in prediction.witnesses.items():
        weights = witness.whole(phonology.names)
        assert (marks @ weights)[outputs == output].min() == (marks @ weights).min()
        assert (np.array(rows) @ weights > 0).all()


def test_new_segments_are_welcome_in_predictions():
    assert phonolearn.fit("voicing").predict("ʒapa-ʒ") == "ʒapaʃ"


def test_distances_order_faithfulness():
    text = SMALL + '[distances]\n"d ~ t" = 1\n"d ~ ∅" = 4'
    assert list(map(str, parse_problem(text).phonology.orderings)) == [
        "Max > Ident(voice)",
        "Dep > Ident(voice)",
    ]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("Ident(voice)", "Ident(voise)", r"line 3.*unknown feature 'voise'; did you mean 'voice'"),
        ('"Max"', '"Maks"', r"line 3.*did you mean 'Max'"),
        ("insert =", "insret =", r"line 6: unknown key 'insret'; did you mean 'insert'"),
        ("*d#", "*b#", r"line 3.*'b' is not in the inventory"),
        ('"Dep"]', '"Dep in rot"]', "did you mean 'root'"),
        ("[gen]", 'orderings = ["Max > Dpe"]\n[gen]', "line 4.*did you mean 'Dep'"),
        (
            "[gen]",
            'orderings = ["Max > Dep > Max"]\n[gen]',
            "cycle: (Max > Dep > Max|Dep > Max > Dep)",
        ),
        ("[gen]", 'data = ["a$ -> a"]\n[gen]', r"line 4.*unknown symbol '\$'"),
        ("= 1", '= "one"', "Expected 'int'.*gen.insertions"),
    ],
)
def test_a_typo_is_placed_and_explained(old, new, message):
    with pytest.raises(PhonoError, match=message):
        parse_problem(SMALL.replace(old, new))


def test_a_pair_that_gen_cannot_make_is_refused():
    problem = parse_problem(f'data = ["a -> t"]\n{SMALL}')
    with pytest.raises(PhonoError, match=r"GEN cannot turn /a/ into \[t\]"):
        phonolearn.fit(problem)
    with pytest.raises(PhonoError, match="no data"):
        phonolearn.fit(replace(problem, data=()))


@pytest.mark.parametrize("backend", ["lp", "bcd"])
def test_the_likeliest_correspondence_may_be_a_bounded_one(backend):
    problem = """
        data = ["at-t -> at", "att"]
        constraints = ["*tt", "Max", "Max in root"]
        gen = { change = false, insert = false }"""
    assert phonolearn.fit(parse_problem(problem), backend=backend).status == "solved"


def test_two_outputs_for_one_input_are_the_whole_conflict():
    text = 'data = ["bad > bat", "bad -> bad"]\nconstraints = ["*d#", "Ident(voice)", "Max", "Dep"]'
    problem = phonolearn.parse_problem(f'{text}\n[gen]\nfeatures = ["voice"]')
    pairs = phonolearn.fit(problem).solution.conflict.pairs
    assert sorted(pairs) == [("bad", "bad", "bat"), ("bad", "bat", "bad")]


def test_a_change_that_costs_nothing_is_named():
    problem = phonolearn.parse_problem('data = ["ma", "na"]\nconstraints = ["Max", "Dep"]')
    assert "Add Ident(" in phonolearn.fit(problem).notes[0]


@pytest.mark.parametrize(
    ("answer", "message"),
    [
        (None, "must return a Solution"),
        (phonolearn.Solution(phonolearn.Weights({"A": 1})), "the support's constraints"),
        (phonolearn.Solution(phonolearn.Weights({"A": 1, "B": 1})), r"fails on /x/: \[a\]"),
    ],
)
def test_a_backend_of_the_users_own_is_checked(answer, message):
    class Stubborn:
        def solve(self, *_, **__):
            return answer

    marks = {"A": lambda _, output: output == "b", "B": lambda _, output: output == "a"}
    with pytest.raises(phonolearn.PhonoError, match=message):
        phonolearn.weigh(phonolearn.tabulate(marks, {"x": ["a", "b"]}), backend=Stubborn())


def test_faithfulness_to_a_roots_first_syllable():
    problem = """
        data = ["bret-e -> breti", "kit-e -> kiti", "ketek-i -> ketiki"]
        constraints = ["*e", "Ident(high)", "Ident(high) in root at first syllable"]
        gen = { features = ["high"], delete = false, insert = false }"""
    assert (
        phonolearn.fit(parse_problem(problem), backend="bcd").predict("ke-<treke>-te")
        == "kitrekiti"
    )
