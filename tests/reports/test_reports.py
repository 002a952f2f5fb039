import re
import shutil
import subprocess
from html import unescape
from xml.etree import ElementTree

import pytest

import phonolearn
from phonolearn.reports.drawing import hasse_diagram
from phonolearn.reports.grammars import number

NAMES = [
    "<script>alert(1)</script>",
    "*D#",
    "a_b 100%",
    '"quoted" & \\input{x}',
    "[x]",
    "a--b---c!`d''<<,,",
]


@pytest.fixture(scope="module")
def report():
    functions = {
        name: lambda form, output, n=n: int(output == NAMES[n]) for n, name in enumerate(NAMES)
    }
    return phonolearn.report(phonolearn.rank(phonolearn.tabulate(functions, {"ʃa<b>": NAMES})))


def test_text_stays_text_in_html_and_svg(report):
    page = report.html()
    assert (
        "<script" not in page
        and "<b>" not in page
        and "http" not in page.replace("http://www.w3.org", "")
    )
    assert all(name in unescape(page) for name in NAMES)
    texts = ElementTree.fromstring(report.svg()).findall("{*}text")
    assert sorted(node.text for node in texts) == sorted(NAMES)


def test_text_stays_text_in_dot(report):
    labels = re.findall(r'label="((?:[^"\\]|\\.)*)"\];', report.dot())
    assert sorted(unescape(re.sub(r"\\(.)", r"\1", label)) for label in labels) == sorted(NAMES)


def test_text_stays_text_in_latex(report):
    assert r"{*}D\#" in report.latex() and r"a\_b 100\%" in report.latex()
    assert r"a-{}-b-{}-{}-c!\textasciigrave{}d\textquotesingle{}" in report.latex()
    assert r"\input{" not in report.latex()


@pytest.mark.skipif(not shutil.which("xelatex"), reason="needs XeLaTeX")
def test_latex_compiles(report, tmp_path):
    phonolearn.save(report, tmp_path / "r.tex")
    subprocess.run(
        ["xelatex", "-halt-on-error", "r.tex"], cwd=tmp_path, capture_output=True, check=True
    )
    assert "Missing character" not in (tmp_path / "r.log").read_text("utf-8")


def test_a_tableau_has_its_hand_its_fatal_mark_and_its_shading():
    lines = str(phonolearn.report(phonolearn.fit("german", backend="bcd"), "raːd")).splitlines()
    assert [line.split() for line in lines[-2:]] == [
        ["☞", "raːt", "│", "│", "*░░░░░░░░", "│", "░░░░░░░░"],
        ["raːd", "│", "*!", "│", "░░░░░░░░░", "│", "*░░░░░░░"],
    ]


def test_a_disjunction_is_drawn_between_its_winners_and_its_loser():
    drawing = hasse_diagram([["A", "B"], ["C"]], [(["A", "B"], ["C"])])
    y = {label.text: label.y for label in drawing.labels}
    assert y["A"] == y["B"] < y["or"] < y["C"]
    assert [line.style for line in drawing.lines] == ["dashed", "dashed", "solid"]


def test_results_draw_themselves_in_jupyter():
    assert "<svg" in phonolearn.fit("german")._repr_html_()


def test_a_huge_weight_keeps_its_digits():
    assert [number(n) for n in (10**25 + 1, -0.0001, 2.5, -1 / 3)] == [
        f"{10**25 + 1}",
        "0",
        "2.5",
        "-0.333",
    ]
