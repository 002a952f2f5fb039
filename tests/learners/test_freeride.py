import pytest
from hypothesis import example, given, settings, strategies as st

import phonolearn
from bench.rides import literal_steps, many_maps
from phonolearn import freeride, parse_problem
from phonolearn.explain.arguments import ranking_arguments


def underlying(analysis):
    return {word.surface: "-".join(word.underlying) for word in analysis.words}


def without(name, *lines):
    text = phonolearn.examples(name)
    for line in lines:
        text = text.replace(line, "")
    return parse_problem(text)


def test_sanskrit():
    analysis = freeride("sanskrit")
    assert str(analysis.rides.phonotactic) == "*Diph ≫ Id(VH) ≫ *Mid ≫ Id-Adj(VH), Unif"  # (8)
    assert str(analysis.rides.before) == "*Diph ≫ Id-Adj(VH) ≫ Id(VH) ≫ *Mid ≫ Unif"  # (12)
    assert str(analysis.grammar) == "*Diph ≫ Id-Adj(VH) ≫ *Mid ≫ Id(VH), Unif"  # (21)
    assert (phonolearn.to_json(analysis)["before"]["r_measure"], analysis.r_measure) == (4, 5)
    assert analysis.rides.maps == (("ai", "eː"), ("au", "oː"))
    assert {analysis.predict("be"), *analysis.predict("be").ties} == {"ba", "bi"}
    assert dict(analysis.rides.excluded)["beː"] == "baː ~ biː"
    assert [found.underlying for found in phonolearn.infer(analysis, "veːboː", "be")] == [
        ["vaibau"],
        [],
    ]


@pytest.mark.parametrize(
    "problem",
    [
        without("sanskrit", '"va-u -> voː",'),
        "sanskrit-prime",
        without("german", '"daŋk",'),
        "japanese-printed",
    ],
)
def test_rides_that_are_consistent_but_gain_nothing(problem):
    analysis = freeride(problem)
    assert analysis.rides.maps == () and analysis.grammar == analysis.rides.before
    assert analysis.rejected and all("nothing is gained" in r.reasons[0] for r in analysis.rejected)


def test_german():
    analysis = freeride("german")
    assert analysis.rides.maps == ()
    assert analysis.rejected[0].reasons == (
        "No ranking fits.",
        "/daŋk/: [daŋk] over [taŋk] needs Id(voice) above *VcdObst.",
        "/daːd/: [taːt] over [daːt] needs *VcdObst above Id(voice).",
    )


def test_arabic():
    assert freeride("arabic", contextual=False).rides.maps == ()
    analysis = freeride("arabic")
    assert list(underlying(analysis).values()) == ["jilqaː", "kitaːb", "kaːtib", "huwwaː", "katab"]
    assert (phonolearn.to_json(analysis)["before"]["r_measure"], analysis.r_measure) == (7, 8)


def test_a_word_that_needs_a_new_ranking_takes_the_ride_that_is_most_restrictive():
    # Only this word shows that [t] stays between vowels, so none of its variants is derived at first.
    problem = """
        inventory = "t d a aː"
        data = ["dadaː -> dada", "tata"]
        constraints = ["*aː#", "*a#", "*VtV", "Ident(long)", "Ident(voice)", "Max(aː)", "Max(a)"]
        orderings = ["Max(aː) > Max(a)"]
        gen = { features = ["long", "voice"], delete = "V", insert = false }"""
    analysis = freeride(parse_problem(problem))
    assert (analysis.rides.contextual, analysis.rides.lexicon) == (True, (("tata", "tataː"),))
    assert (
        str(analysis.grammar) == "*aː# ≫ Max(aː) ≫ *a# ≫ Ident(voice), Max(a) ≫ *VtV ≫ Ident(long)"
    )
    assert (phonolearn.to_json(analysis)["before"]["r_measure"], analysis.r_measure) == (6, 8)


@pytest.mark.parametrize(
    ("name", "before", "after"),
    [
        *(("arabic", 7, 8), ("choctaw", 5, 6), ("german", 1, 1), ("japanese", 5, 7)),
        *(("japanese-printed", 4, 4), ("rotuman", 7, 8), ("sanskrit-prime", 4, 4)),
    ],
)
def test_the_r_measures_of_the_examples(name, before, after):
    saved = phonolearn.to_json(freeride(name))
    assert (saved["before"]["r_measure"], saved["r_measure"]) == (before, after)


def test_japanese():
    assert (
        str(freeride("japanese-printed").grammar) == "*VgV ≫ Id(Place) ≫ *ŋ ≫ *g ≫ Id(Nas)"
    )  # (34)
    analysis = freeride("japanese")
    assert (analysis.rides.maps, analysis.predict("aŋa")) == ((("ɡ", "ŋ"),), "ana")


@pytest.mark.parametrize(
    ("name", "word", "source", "gaps"),
    [
        ("choctaw", "õːsi", "onsi", {"õsi": "osi", "õnna": "onna"}),
        ("rotuman", "tyf", "tuif", {"høti": "heti", "møse": "mese"}),
    ],
)
def test_the_gaps_of_the_appendix(name, word, source, gaps):
    analysis = freeride(name)
    assert underlying(analysis)[word] == source
    assert phonolearn.predict(analysis, gaps) == list(gaps.values())


def test_a_ride_on_insertion():
    problem = """
        inventory = "a t ʔ"
        data = ["a-ta -> ʔata", "ʔat", "tat"]
        constraints = ["*#V", "*ʔ", "Max", "Dep(ʔ)", "Dep(!ʔ)"]
        gen = { change = false }"""
    problem = parse_problem(problem)
    assert freeride(problem).r_measure == list(literal_steps(problem))[-1]


@settings(max_examples=12)
@given(
    st.lists(st.sampled_from(["gain", "harmless", "neutral", "shared"]), min_size=1, max_size=4),
    st.integers(0, 99),
)
@example(["gain", "shared", "neutral", "harmless", "gain", "shared", "gain", "neutral"], 0)
def test_the_pruned_search_does_as_well_as_the_literal_loop(kinds, seed):
    problem = many_maps(kinds, 4 * len(kinds), seed)
    assert freeride(problem, contextual=False).r_measure == list(literal_steps(problem))[-1]


def test_learn_finds_coalescence_and_freeride_generalises_it():
    stems = {"va": ("veː", "voː"), "bava": ("baveː", "bavoː")}
    stems |= {
        stem: (stem + "i", stem + "u") for stem in ("bab", "viv", "bub", "baːv", "beːv", "voːb")
    }
    rows = [{"bare": stem, "loc": i, "du": u} for stem, (i, u) in stems.items()]
    learned = phonolearn.learn(rows, phonology="sanskrit")
    assert not learned.exceptions and underlying(learned)["veː"] == "va-i"
    ridden = freeride(learned)
    assert underlying(ridden)["beːvi"] == "baiv-i"
    assert [(w.row, w.cell) for w in ridden.words] == [(w.row, w.cell) for w in learned.words]


def test_where_only_weights_fit_the_gang_is_shown():
    problem = """
        data = ["da", "ad", "d -> t"]
        constraints = ["*#d", "*d#", "Ident(voice)"]
        gen = { features = ["voice"], delete = false, insert = false }"""
    ridden = freeride(phonolearn.fit(parse_problem(problem)))
    assert ridden.status == "inconsistent"
    assert "*#d + *d# gang up" in ridden.notes[0]


def test_the_report_has_the_arguments_that_learning_never_needed():
    arguments = [str(found) for found in ranking_arguments(freeride("arabic"))]
    assert set(arguments) == {
        "NonFin ≫ Id(long)",
        "WSP ≫ Id(long)",
        "Max(Vː) ≫ Id(long), Final-C, Max(V)",
    }
