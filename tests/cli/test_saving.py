"""No command loses a file, and a file has the format that its name says."""

import csv
import json
from pathlib import Path

import pytest

import phonolearn

TABLEAUX = "\t\t\tA\tKeep\nx\ta\t1\t\t1\n\tb\t\t1\n"
PROBLEM = """data = ["kig -> kik", "gi"]
constraints = ["*g#", "Ident(voice)"]
gen = { features = ["voice"], delete = false, insert = false }
"""
HOPELESS = PROBLEM.replace('"gi"', '"ig"')


def write(**files):
    for name, text in files.items():
        Path(".".join(name.rsplit("_", 1))).write_text(text, "utf-8")


def folder():
    return {path.name: path.read_text("utf-8") for path in Path().iterdir()}


def refused(call, line, message):
    before = folder()
    status, _, err = call(line)
    assert (status, folder()) == (2, before) and message in err


@pytest.mark.parametrize(
    "line",
    [
        "fit p.toml -o chart.txt",
        "freeride p.toml -o chart.txt",
        "learn words.tsv --phonology p.toml -o chart.txt",
        "learn words.tsv -o words.tsv",
        "fit p.toml -o p.toml",
    ],
)
def test_no_file_that_was_read_is_replaced(call, line):
    write(p_toml=f'chart = "chart.txt"\n{PROBLEM}', chart_txt=",voice\nk,-\ng,+\n")
    write(words_tsv="sg\tpl\nkik\tkigi\ngik\tgiki\n")
    refused(call, line, "is an input")


def test_an_input_is_not_replaced_as_a_side_file(call):
    write(t_txt=TABLEAUX, u_txt="old", u_apriori_txt="A > Keep")
    refused(call, "save t.txt u.txt --apriori u_apriori.txt", "u_apriori.txt")


def test_the_side_file_of_another_file_is_left_alone(call):
    write(p_toml=PROBLEM.replace('constraints = ["*g#", "Ident(voice)"]', "") + '[constraints]\nStay = "Ident(voice)"\nM = "*g#"')  # fmt: skip
    write(t_txt=TABLEAUX, t_constraints="A\tM\nKeep\tF\n")
    assert call("save t.txt t.OTGrammar")[0] == 0
    refused(call, "fit p.toml -o t.txt", "which t.OTGrammar goes by")
    Path("t.constraints").unlink()
    refused(call, "fit p.toml -o t.txt", "which t.OTGrammar goes by")
    assert call("fit p.toml -o t.txt -o t.OTGrammar")[0] == 0
    assert phonolearn.read_tableaux("t.OTGrammar").faithfulness == {"Stay"}


def test_orderings_go_with_the_tableaux_that_had_them(call):
    write(t_txt=TABLEAUX, order_txt="A > Keep")
    call("save t.txt u.txt --apriori order.txt")
    assert "u_apriori.txt" in folder()
    assert "Deleted u_apriori.txt" in call("save t.txt u.txt")[2]
    assert folder().keys() == {"t.txt", "order.txt", "u.txt"}


def test_orderings_that_the_user_wrote_are_left_alone(call):
    write(t_txt=TABLEAUX, u_txt=TABLEAUX, u_apriori_txt="Keep > A", order_txt="A > Keep")
    assert call("save t.txt u.txt")[0] == 0 and folder()["u_apriori.txt"] == "Keep > A"
    refused(call, "save t.txt u.txt --apriori order.txt", "needs its own u_apriori.txt")


def test_fill_saves_its_table_but_not_over_the_input(call):
    write(t_csv="sg,pl\nka,kani\nta,tani\npa,\n")
    refused(call, "fill t.csv -o t.csv", "is an input")
    assert call("fill t.csv -o u.csv")[0] == 0 and folder()["u.csv"].endswith("pa,pani\n")


def test_a_read_only_file_is_not_replaced(call):
    write(p_toml=PROBLEM, a_json="mine")
    Path("a.json").chmod(0o444)
    refused(call, "fit p.toml -o a.json", "read-only")


def test_a_failure_replaces_only_another_failure(call):
    write(good_toml=PROBLEM, bad_toml=HOPELESS)
    files = "-o a.json --report a.html --report a.tex"
    assert call(f"fit bad.toml {files}")[0] == 1
    status, _, err = call(f"fit bad.toml --backend bcd {files}")
    assert (status, "Not written" in err) == (1, False) and "bcd" in folder()["a.json"]
    assert call(f"fit good.toml {files}")[0] == 0
    before = folder()
    status, _, err = call(f"fit bad.toml {files}")
    assert (status, folder(), err.count("Not written")) == (1, before, 3)
    with pytest.raises(phonolearn.PhonoError, match="not replaced by a result with no grammar"):
        phonolearn.save(phonolearn.fit("bad.toml"), "a.json")


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("fit p.toml -o a.xlsx", "is saved as .json, .toml, .txt"),
        ("fit p.toml -o a.csv", "not as .csv"),
        ("fit p.toml --report a.pdf", ".html, .tex, .svg or .dot"),
        ("save t.txt t.csv", "is saved as .txt, .tsv, .OTGrammar"),
        ("generate --gold g.xlsx", "is saved as .json"),
        (f"fit p.toml -o {'n' * 300}.json", "cannot be written"),
        (f"fit {'n' * 300}.toml", "cannot be read"),
        (f"freeride {'n' * 300}", "unknown file or example"),
    ],
)
def test_a_name_that_cannot_be_kept_to_is_refused(call, line, message):
    write(p_toml=PROBLEM, t_txt=TABLEAUX)
    refused(call, line, message)


def test_the_longest_name_can_be_written(call):
    assert call(f"fit german -o {'n' * 250}.json")[0] == 0


def test_one_file_that_cannot_be_made_does_not_cost_the_others(call):
    status, out, _ = call("fit german -o a.dot -o a.json")
    assert status == 2 and "derives them all" in out
    assert json.loads(folder()["a.json"])["status"] == "solved"


@pytest.mark.parametrize(
    "more", ['chart = "c\\u0000.txt"', f"title = {'[' * 3000}", f"root = {'7' * 5000}"], ids=len
)
def test_a_problem_that_python_chokes_on_is_bad_input(call, more):
    write(p_toml=f"{PROBLEM}{more}")
    refused(call, "fit p.toml", "p.toml")


@pytest.mark.parametrize(("name", "delimiter"), [("t.csv", ","), ("t.tsv", "\t")])
def test_no_cell_of_a_filled_table_is_a_formula(call, name, delimiter):
    glosses = ["-2*3", "+5", "@home", "-", "-7"]
    rows = [
        {"gloss": g, "sg": s, "pl": f"{s}i"}
        for g, s in zip(glosses, ["ka", "ta", "pa", "ma", "na"])
    ]
    phonolearn.save(phonolearn.fill(rows), name)
    written = [row[0] for row in csv.reader(folder()[name].splitlines(), delimiter=delimiter)]
    assert written[1:] == [" -2*3", " +5", " @home", "-", "-7"]
