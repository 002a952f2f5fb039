"""Saved analyses. The files in format1/ were written by phonolearn 0.1.0."""

import json
from pathlib import Path

import pytest

import phonolearn
from phonolearn import PhonoError

OLD = Path(__file__).with_name("format1")
VOICING = {"apak-z": "apaksa", "apa-d": "apat", "apag-d": "apagda"}
PREDICTED = {
    "table": {"mab": "map", "mab-a": "maba", "zuz": "zus"},
    "list": VOICING,
    "reference": VOICING,
    "weights": {"tad": "tat", "tad-ə": "tadə"},
    "ranking": {"bai": "beː", "ba-u": "boː"},
    "free_ride": {"bai": "beː", "bau": "boː"},
    "conflict": {},
}
"""What 0.1.0 predicted from each."""


@pytest.mark.parametrize("kind", PREDICTED)
def test_format_1_opens_whole_and_survives_format_2(kind, tmp_path):
    old, opened = (
        json.loads((OLD / f"{kind}.json").read_text("utf-8")),
        phonolearn.load(OLD / f"{kind}.json"),
    )
    again = phonolearn.load(*phonolearn.save(opened, tmp_path / "new.json"))
    assert again.lexicon == opened.lexicon and str(again) == str(opened)
    for analysis in (opened, again):
        new = phonolearn.to_json(analysis)
        assert [
            {key: word[key] for key in word if key != "parses"} for word in new["words"]
        ] == old["words"]
        assert all(
            new[key] == old[key] for key in old.keys() - {"format", "words", "affixes", "phonology"}
        )
        assert all(
            new["phonology"][key] == old["phonology"][key] for key in ("constraints", "orderings")
        )
        assert new["phonology"]["inventory"].items() >= old["phonology"]["inventory"].items()
        was, now = (
            {(a["underlying"], a["cell"]): set(a["allomorphs"]) for a in f["affixes"]}
            for f in (old, new)
        )
        assert was == now
        assert {form: analysis.predict(form) for form in PREDICTED[kind]} == PREDICTED[kind]
        assert (analysis.short_list, analysis.failures) == (kind == "reference", [])


def test_homophonous_stems_of_different_rows_are_different_morphemes():
    pairs = [("rat", "rada"), ("rat", "rada"), ("kot", "kota"), ("lep", "leba")]
    words = phonolearn.learn([{"sg": sg, "pl": pl} for sg, pl in pairs]).words
    assert [word.parses[0].morphemes for word in words[:4]] == [(0,), (0, 4), (1,), (1, 4)]


@pytest.mark.parametrize(
    ("edit", "message"),
    [
        (lambda word: word.update(surface="kot"), "not what its parses give"),
        (lambda word: word.update(underlying=["rat"]), "not what its parses give"),
        (lambda word: word.update(parses=[]), "not what its parses give"),
        (lambda word: word["parses"][0].update(morphemes=[99]), "unknown morpheme"),
        (lambda word: word["parses"][0].update(derivation=[[[2, "copy", []]]]), "or operation"),
        (lambda word: word["parses"][0].update(derivation=[[[3, "change", ["t"]]]]), "do not fit"),
        (lambda word: word["parses"][0].update(lengths=[2]), "do not fit"),
    ],
)
def test_a_word_that_contradicts_itself_is_refused(edit, message, tmp_path):
    saved = phonolearn.to_json(phonolearn.load(OLD / "table.json"))
    edit(saved["words"][0])
    (path := tmp_path / "edited.json").write_text(json.dumps(saved))
    with pytest.raises(PhonoError, match=f"the word '.*': .*{message}"):
        phonolearn.load(path)


def test_a_pair_that_format_1_repeats_is_still_said_to_have_several_structures(tmp_path):
    saved = json.loads((OLD / "conflict.json").read_text("utf-8"))
    (path := tmp_path / "x.json").write_text(
        json.dumps(saved | {"conflict": saved["conflict"] * 2})
    )
    assert "several structures" in str(phonolearn.load(path))
    assert "several structures" not in str(phonolearn.load(OLD / "conflict.json"))
