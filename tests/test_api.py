"""One vocabulary: every backend everywhere, and every result printed, saved and as JSON."""

import json
from pathlib import Path

import numpy as np
import pytest

import phonolearn as pl
from phonolearn.cli.common import BACKENDS as OFFERED
from phonosolver.backend import BACKENDS

TABLEAUX = Path(__file__).parent.parent / "docs" / "samples" / "syllables.txt"
ROWS = [
    {"sg": sg, "pl": plural}
    for sg, plural in [("rat", "rada"), ("kot", "kota"), ("lep", "leba"), ("", "moda")]
]


def test_the_command_line_offers_every_backend():
    assert tuple(BACKENDS) == OFFERED


@pytest.mark.parametrize("backend", BACKENDS)
def test_a_backend_works_wherever_a_grammar_is_fitted(backend):
    filled, words = pl.fill(ROWS, backend=backend), pl.generate(seed=3, stems=20, suffixes=5).words
    analyses = [
        filled.analysis,
        pl.fit("german", backend=backend),
        pl.freeride("german", backend=backend),
    ]
    others = [pl.rank(TABLEAUX, backend=backend), pl.weigh(TABLEAUX, backend=backend)]
    others.append(pl.learn(words, learner="reference", backend=backend))
    assert all("<svg" in pl.report(result).html() for result in (analyses[1], others[-1]))
    assert all(
        bool(r.strata) == backend.endswith("cd") != bool(r.weights) for r in analyses + others
    )
    assert (
        filled.rows[-1] == ["mot", "moda"] and [a.predict("tad") for a in analyses] == ["tat"] * 3
    )


def test_lfcd_tells_specific_faithfulness_from_the_definitions():
    problem = pl.parse_problem(
        'data = ["da", "ta", "at"]\nconstraints = ["Ident(voice)", "Ident(voice) / _ V", "*d"]\n'
        '[gen]\nfeatures = ["voice"]\ndelete = false\ninsert = false'
    )
    assert [pl.fit(problem, backend=b).predict("ad") for b in ("bcd", "lfcd")] == ["ad", "at"]


RESULTS = {
    "analysis": lambda: pl.fit("german"),
    "filled": lambda: pl.fill(ROWS),
    "predictions": lambda: pl.predict(pl.fit("german"), "tad"),
    "one prediction": lambda: pl.fit("german").predict("tad"),
    "inferences": lambda: pl.infer(pl.fit("german"), "tat"),
    "problem": lambda: pl.read_problem("german"),
    "language": lambda: pl.generate(words=5),
    "tableaux": lambda: pl.read_tableaux(TABLEAUX),
    "weights": lambda: pl.weigh(TABLEAUX),
    "maxent": lambda: pl.weigh(TABLEAUX, maxent=True),
    "ranking": lambda: pl.rank(TABLEAUX),
    "typology": lambda: pl.typology(TABLEAUX),
}


@pytest.mark.parametrize("name", RESULTS)
def test_a_result_is_printed_saved_and_made_json(name, tmp_path):
    result = RESULTS[name]()
    assert str(result) == (
        "tat" if name == "one prediction" else str(pl.report(result, full=False))
    )
    (saved,), (page,) = (pl.save(result, tmp_path / name) for name in ("x.json", "x.html"))
    assert json.loads(saved.read_text("utf-8")) == json.loads(json.dumps(pl.to_json(result)))
    assert pl.report(result).title[:4] in page.read_text("utf-8")


@pytest.mark.parametrize("name", pl.examples())
def test_a_saved_problem_is_the_same_problem(name, tmp_path):
    problem = pl.read_problem(name)
    again = pl.read_problem(*pl.save(problem, tmp_path / "x.toml"))
    assert again.data == problem.data and pl.to_json(again) == pl.to_json(problem)


@pytest.mark.parametrize(
    "call",
    [
        lambda: pl.learn(5),
        lambda: pl.learn(["pata", None]),
        lambda: pl.learn(ROWS, seed="1"),
        lambda: pl.fill(ROWS, backend=None),
        lambda: pl.fit(pl.fit("german")),
        lambda: pl.freeride(None),
        lambda: pl.predict(pl.read_problem("german"), "tad"),
        lambda: pl.predict(pl.fit("german"), iter([1])),
        lambda: pl.fit("german").predict(["tad"]),
        lambda: pl.infer(pl.fit("german"), 1),
        lambda: pl.rank(ROWS),
        lambda: pl.weigh(TABLEAUX, orderings=[("Max", "Dep")]),
        lambda: pl.weigh(TABLEAUX, maxent=True, mu={"Max": "high"}),
        lambda: pl.typology(TABLEAUX, limit=1.5),
        lambda: pl.tabulate({"Max": 1}, {"a": ["a"]}),
        lambda: pl.generate(stems="many"),
        lambda: pl.save(pl.rank(TABLEAUX), None),
        lambda: pl.to_json(object()),
        lambda: pl.report(pl.rank(TABLEAUX), "pat"),
        *(lambda f=f: f(1) for f in (pl.load, pl.read_words, pl.read_tableaux, pl.read_problem)),
        *(lambda f=f: f(b"x") for f in (pl.parse_problem, pl.learn)),
    ],
)
def test_a_wrong_type_is_a_phono_error(call):
    with pytest.raises(pl.PhonoError, match=r"must be|not a result|only an analysis"):
        call()


def test_numbers_and_single_names_of_other_types_are_taken_as_meant(tmp_path):
    assert (
        pl.load(*pl.save(pl.fit("german", seed=np.int64(2)), tmp_path / "x.json")).settings["seed"]
        == 2
    )
    assert pl.generate(np.int64(2)).words == pl.generate(2).words
    assert "Onset" in pl.rank(TABLEAUX, faithfulness="Onset").faithfulness
    with pytest.raises(pl.PhonoError):
        pl.save(pl.fit("german"), tmp_path / "x.json", spare=str(tmp_path / "x.json"))


@pytest.mark.parametrize("backend", ["rcd", "sampler"])
def test_whole_weights_are_not_silently_something_else(backend):
    with pytest.raises(pl.PhonoError, match="does not give whole weights"):
        pl.weigh(TABLEAUX, backend=backend, whole=True)


def test_a_ranking_that_was_edited_still_has_a_full_report(tmp_path):
    saved = pl.to_json(pl.fit("voicing", backend="bcd"))
    (path := tmp_path / "x.json").write_text(json.dumps(saved | {"strata": saved["strata"][::-1]}))
    assert "no longer derives" in pl.report(pl.load(path)).html()


def test_a_proof_says_when_its_lines_are_about_different_correspondences(tmp_path):
    problem = 'data = ["pat-sa -> pasta"]\nconstraints = ["*ts", "Linearity", "Max", "Dep"]\ngen = { change = false }'
    saved = pl.save(pl.fit(pl.parse_problem(problem)), tmp_path / "x.json")
    assert "several structures" in str(pl.load(*saved))
