import pytest

import phonolearn
from oracles import step
from phonolearn.candidates.forms import Candidate, Underlying
from phonolearn.learners.reference.learner import paper_phonology
from phonolearn.search.shortlist import training_candidates
from phonolearn.segments.inventory import Inventory
from phonolearn.simulation.scores import score
from phonolearn.simulation.sweeps import Condition, sweep

INVENTORY = Inventory(tuple("aoptkbdgsznr"))
STEMS = ["rob", "sakep", "gon", "vinaf", "suma", "dig", "mok", "tero"]


@pytest.mark.parametrize("suffix", ["d", "t"])
def test_examples_1_and_7(suffix):
    language = phonolearn.generate()
    words = [language.word(tuple(stem), (suffix,)).surface for stem in ("kazap", "rikev", "suma")]
    assert words == ["kazapta", "rikevda", "sumat"]


def test_example_3():
    steps = (*(step(1, segment) for segment in "kobd"), step(0, "a"))
    winner = Candidate(Underlying((tuple("kob"), ("t",))), steps)
    outputs = ["".join(c.output) for c in training_candidates(winner, INVENTORY)]
    assert outputs[0] == "kobda"
    assert sorted(outputs) == sorted(["kobt", "kobda", "kobd", "kob", "gobd", "kopt", "gobt"])


@pytest.mark.parametrize(
    ("source", "result", "violated"),
    [
        ("d", "n", "IdSon IdNas"),
        ("d", "r", "IdSon IdCont"),
        ("z", "n", "IdSon IdNas IdCont"),
        ("z", "r", "IdSon"),
    ],
)
def test_example_8(source, result, violated):
    phonology = paper_phonology(INVENTORY)
    marks = phonology.violations([Candidate(Underlying(((source,),)), (step(1, result),))])[0]
    assert len(phonology.names) == 13
    assert [name for name, n in zip(phonology.names, marks) if n] == violated.split()


@pytest.mark.parametrize("backend", ["lp", "sampler"])
def test_only_the_unbiased_learner_groups_ta_with_na(backend):
    words = [s + e for s in STEMS for e in ("i", "um", "na" if s[-1] in "bg" else "ta")]
    unbiased = phonolearn.learn(words, learner="reference", backend=backend, bias="none")
    assert ("na", "ta") in [affix.allomorphs for affix in unbiased.affixes]
    biased = phonolearn.learn(words, learner="reference", backend=backend)
    assert all(len(affix.allomorphs) == 1 for affix in biased.affixes)
    (rejection,) = biased.rejected
    expected = "The fixed orderings require Id" if backend == "lp" else "None of 50,000"
    assert rejection.hypothesis == "-na ~ -ta" and expected in " ".join(rejection.reasons)


@pytest.mark.parametrize("backend", ["lp", phonolearn.Sampler()])
def test_a_null_suffix_is_no_obstacle(backend):
    words = [s + e for s in STEMS for e in ("", "ing", "s" if s[-1] in "pfk" else "z")]
    analysis = phonolearn.learn(words, learner="reference", backend=backend)
    assert analysis.status == "solved"
    assert ("s", "z") in [affix.allomorphs for affix in analysis.affixes]
    options = {"test_stems": "each", "directions": "either"}
    analysis = phonolearn.learn(words, learner="reference", backend=backend, **options)
    assert ("z", ("s", "z")) in [(a.underlying, a.allomorphs) for a in analysis.affixes]


def test_a_sampler_that_runs_out_gives_up():
    assert phonolearn.fit("voicing", backend=phonolearn.Sampler(20)).status == "gave_up"


def test_generated_languages_have_the_papers_shape():
    language = phonolearn.generate(3)
    assert (len(language.stems), len(language.affixes), len(set(language.pairs))) == (100, 10, 500)
    assert [set(pair) <= set(language.affixes) for pair in language.decoys] == [True, True]
    assert phonolearn.generate(3, prefixes=True).words == [word[::-1] for word in language.words]


def test_a_sweep_does_not_depend_on_its_workers():
    one, two = ([s for s, _ in sweep(Condition("reference"), range(3), n)] for n in (1, 2))
    assert one == two
    language = phonolearn.generate(0)
    assert one[0] == score(
        language, phonolearn.learn(language.words, learner="reference"), thorough=False
    )


@pytest.mark.parametrize(
    ("test_stems", "directions", "merged"),
    [
        ("typical", "one", ["ta"]),
        ("first", "one", []),
        ("obstruent", "one", ["ta"]),
        ("any", "either", ["ta"]),
        ("each", "either", []),
        ("any", "both", []),
    ],
)
def test_the_readings_of_the_test_for_allomorphy(test_stems, directions, merged):
    # Only after a voiced obstruent is there a reason for /t/ to become [n], and none the other way.
    stems = ["ako", "dig", "mob", "rob", "sup", "tug"]
    words = [stem + suffix for stem in stems for suffix in ("i", "um", "na", "ta")]
    options = {"test_stems": test_stems, "directions": directions}
    analysis = phonolearn.learn(words, learner="reference", bias="none", **options)
    assert [a.underlying for a in analysis.affixes if len(a.allomorphs) > 1] == merged
    assert analysis.settings.items() >= options.items()


def test_the_p_map_keeps_decoys_apart():
    merged = {
        bias: [
            score.decoys_merged > 0
            for score, _ in map(Condition("reference", bias=bias), range(12))
        ]
        for bias in ("pmap", "none")
    }
    assert not any(merged["pmap"]) and sum(merged["none"]) >= 6


def test_a_reading_is_checked():
    with pytest.raises(phonolearn.PhonoError, match="did you mean 'first'"):
        phonolearn.learn(["ta", "ti"], learner="reference", test_stems="frist")
    with pytest.raises(phonolearn.PhonoError, match="reference learner only"):
        phonolearn.learn(["ta", "ti"], directions="both")
