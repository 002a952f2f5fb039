"""Tableaux whose winners are overt forms with several parses."""

from dataclasses import replace
from itertools import product

import numpy as np
import pytest
from hypothesis import given, settings, strategies as st

import phonolearn
from oracles import least_sum, total_orders
from phonolearn import PhonoError, read_tableaux
from phonosolver.tableaux import Tableaux

# Only the second parse of [σ1 σ] can win, since the other word puts NonFinal above Parse.
ROWS = [
    ("ss", "σ1 σ", "(σ1 σ)", "1", "0", "1"),
    ("ss", "σ1 σ", "(σ1) σ", "1", "1", "0"),
    ("ss", "σ σ1", "(σ σ1)", "0", "0", "1"),
    ("sss", "σ1 σ σ", "(σ1 σ) σ", "2", "1", "0"),
    ("sss", "σ1 σ σ2", "(σ1 σ) (σ2)", "0", "0", "1"),
]
FIRSTS = [0, 2, 3, 4]


def table(header, rows):
    return "\n".join("\t".join(row) for row in [(*header, "Parse", "NonFinal"), *rows])


def praat(name):
    lines = ['"ooTextFile"', '"OTGrammar"', '2 "Parse" 100 100 "NonFinal" 100 100 0 2']
    for form, count in (("ss", 3), ("sss", 2)):
        lines.append(f'"{form}" {count}')
        lines += [f'"{name(row)}" {row[4]} {row[5]}' for row in ROWS if row[0] == form]
    return "\n".join(lines)


def staggered():
    for n, (form, overt, parse, count, *marks) in enumerate(ROWS):
        yield from [(form,)] if n in (0, 3) else ()
        yield from [("", overt, count)] if n in FIRSTS else ()
        yield ("", "", "", parse, *marks)


WINNERS = {"w.tsv": "input\toutput\nsss\tσ1 σ σ\t2\nss\tσ1 σ"}
DISTRIBUTION = {
    "t.PairDistribution": '"ooTextFile"\n"PairDistribution"\n2 "sss" "σ1 σ σ" 2 "ss" "σ1 σ" 1'
}
LAYOUTS = {
    "columns": {"t.txt": table(("input", "overt", "parse", "frequency"), ROWS)},
    "columns and winners": {
        "t.txt": table(("input", "overt", "parse"), [r[:3] + r[4:] for r in ROWS])
    }
    | WINNERS,
    "other columns first": {
        "t.txt": table(
            ("", "frequency", "parse", "overt", "input"), [("", *r[3::-1], *r[4:]) for r in ROWS]
        )
    },
    "staggered": {"t.txt": table(("UR", "SR", "p", "HR"), staggered())},
    "arrows, one frequency a form": {
        "t.txt": table(
            ("", "", ""),
            [
                (r[0], f"{r[1]} \\-> {r[2]}", r[3] if n in FIRSTS else "", *r[4:])
                for n, r in enumerate(ROWS)
            ],
        )
    },
    "Praat's arrows": {"t.OTGrammar": praat(lambda row: f"{row[1]} \\-> {row[2]}")} | DISTRIBUTION,
    "repeated forms": {"t.OTGrammar": praat(lambda row: row[1])} | DISTRIBUTION,
}


def written(files, folder):
    for name, text in files.items():
        (folder / name).write_text(text, "utf-8")
    return read_tableaux(
        folder / next(iter(files)), winners=folder / "w.tsv" if "w.tsv" in files else None
    )


@pytest.mark.parametrize("layout", LAYOUTS)
def test_each_layout_is_read_saved_and_solved(layout, tmp_path):
    read = written(LAYOUTS[layout], tmp_path)
    saved = [phonolearn.save(read, tmp_path / name)[0] for name in ("a.txt", "b.OTGrammar")]
    for tableaux in (read, *map(read_tableaux, saved)):
        assert tableaux.constraints == ("Parse", "NonFinal")
        assert (tableaux.heard, tableaux.outputs) == (tuple(row[1] for row in ROWS), read.outputs)
        assert tableaux.frequencies.tolist() == [1, 1, 0, 2, 0]
        ranked, weighed = phonolearn.rank(tableaux), phonolearn.weigh(tableaux)
        assert (ranked.strata, weighed.weights) == (
            [["NonFinal"], ["Parse"]],
            {"Parse": 1, "NonFinal": 2},
        )
        assert ranked.tableaux.winners.tolist() == weighed.tableaux.winners.tolist() == [1, 3]
    if read.overt:
        assert phonolearn.to_json(ranked)["parses"][0] == {
            "input": "ss",
            "overt": "σ1 σ",
            "parse": "(σ1) σ",
        }


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ([("ss", "", "(σ1) σ", "1", "1")], "line 2: this parse has no overt form"),
        ([ROWS[0], ("", "σ σ1", "", "1")], "'σ σ1' has no parse"),
        ([(*ROWS[0][:4], "0", "x")], r"line 2.*\(NonFinal\): 'x' is not a count"),
    ],
)
def test_a_broken_table_is_explained(rows, message, tmp_path):
    with pytest.raises(PhonoError, match=message):
        written({"t.txt": table(("input", "overt", "parse", "frequency"), rows)}, tmp_path)


def test_two_tableaux_for_one_input_keep_their_frequencies_in_praat(tmp_path):
    rows = [
        ("ap", "a", "2", "1"),
        ("", "ap", "", "", "1"),
        ("ap", "a", "", "1"),
        ("", "ap", "5", "", "1"),
    ]
    saved = phonolearn.save(
        written({"t.txt": table(("", "", ""), rows)}, tmp_path), tmp_path / "p.OTGrammar"
    )
    assert read_tableaux(saved[0]).frequencies.tolist() == [2, 0, 0, 5]


def test_maxent_adds_up_the_parses_of_a_form(tmp_path):
    rows = [
        ("x", "a", "a1", "3", "0", "0"),
        ("x", "a", "a2", "3", "0", "0"),
        ("x", "b", "b", "1", "1", "0"),
    ]
    tableaux = written({"t.txt": table(("input", "overt", "parse", "frequency"), rows)}, tmp_path)
    fitted = phonolearn.weigh(tableaux, maxent=True)
    assert fitted.weights["Parse"] == pytest.approx(np.log(1.5), abs=1e-4)
    assert fitted.observed.tolist() == [0.75, 0.75, 0.25]


@settings(max_examples=150)
@given(
    st.lists(st.tuples(st.integers(1, 3), st.integers(1, 2)), min_size=1, max_size=4),
    st.integers(0, 10**6),
)
def test_a_grammar_is_found_exactly_if_some_choice_of_parses_has_one(sizes, seed):
    overt = tuple(form for parses, losers in sizes for form in "w" * parses + "l" * losers)
    marks, starts = (
        np.random.default_rng(seed).integers(0, 3, (len(overt), 4)),
        np.cumsum([0, *map(sum, sizes)]),
    )
    labels = tuple(map(str, range(len(overt))))
    heard = np.array([float(form == "w") for form in overt])
    tableaux = Tableaux(tuple("ABCD"), labels[: len(sizes)], starts, labels, heard, marks)

    def rows(choice):
        return np.vstack(
            [
                marks[a + n : b] - marks[a + k]
                for a, b, (n, _), k in zip(starts, starts[1:], sizes, choice)
            ]
        )

    choices = list(product(*(range(parses) for parses, _ in sizes)))
    for fit, exists in ((phonolearn.rank, total_orders), (phonolearn.weigh, least_sum)):
        result = fit(replace(tableaux, overt=overt))
        assert result.status == (
            "solved" if any(exists(rows(c)) for c in choices) else "inconsistent"
        )
        if result.grammar:
            chosen = result.tableaux.winners
            others = marks - marks[chosen[tableaux.owners]]
            assert all(heard[chosen])
            assert result.grammar.prefers_winner(
                "ABCD", others[others.any(axis=1) | (heard == 0)]
            ).all()


@pytest.mark.parametrize(
    ("text", "constraints", "counts"),
    [
        (
            "input,overt,parse,freq,A,B|x,a,a1,5,1,0|,,a2,5,1,1|,b,b1,4,0,1|,,b2,3,0,2",
            "A B",
            [10, 0, 7, 0],
        ),
        ("input,overt,parse,count,A,B|x,a,a1,0,1,0|,,a2,1,1,1|,b,b1,0,0,1", "A B", [1, 0, 0]),
        ("input,overt,parse,p,A,B|,,,,Aa,Bb|x,a,1,1,1,0|,,2,,1,1|,b,1,,0,1", "A B", [1, 0, 0]),
        ("input,output,frequency,A,B|x,a,1,1,0|x,a,1,1,1|x,b,0,0,1", "A B", [1, 0, 0]),
        ("input,output,frequency,A,B|x,tá,1,1,0|x,ta\u0301,1,1,1|x,b,0,0,1", "A B", [1, 0, 0]),
        ("input,overt,parse,p,A,B|x,tá,a1,1,1,0|x,ta\u0301,a2,1,1,1|x,b,b,,0,1", "A B", [1, 0, 0]),
        ("input,overt,parse,P,B|x,a,a1,1,0|,b,b1,0,1", "P B", [0, 0]),
        ("UR,SR,freq,Parse,Max|x,a,1,NA,1|,b,0,1,NA", "Parse Max", [1, 0]),
        ("UR,SR,freq,Parse,Max|,,,Prs,Mx|x,a,1,,1|,b,0,1,", "Parse Max", [1, 0]),
    ],
)
def test_frequencies_and_constraints_are_told_apart(text, constraints, counts, tmp_path):
    tableaux = written({"t.csv": text.replace("|", "\n")}, tmp_path)
    assert (tableaux.inputs, tableaux.constraints) == (("x",), tuple(constraints.split()))
    assert tableaux.counts.tolist() == counts


def test_parses_that_are_attested_as_such_stay_so_when_saved(tmp_path):
    grid = "input,overt,parse,A,B\nx,a,a1,1,0\n,,a2,0,1\n,,a3,1,1\n,b,b1,2,2"
    tableaux = written({"t.csv": grid, "w.tsv": "x\ta1\t5\nx\ta3\t5"}, tmp_path)
    for name in ("a.txt", "b.OTGrammar"):
        assert read_tableaux(phonolearn.save(tableaux, tmp_path / name)[0]).counts.tolist() == [
            5,
            0,
            5,
            0,
        ]
