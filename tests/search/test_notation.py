"""The notation's syntax, and where its errors point."""

import pytest

from phonolearn import PhonoError, fit, freeride, infer, parse_problem
from phonolearn.constraints.constraint import Constraint
from phonolearn.segments.inventory import Inventory

INVENTORY = Inventory(tuple("aiontdh"), classes={"Front_V": "i", "Loop": "{t Loop}"})


@pytest.mark.parametrize(
    ("marked", "message"),
    [
        ("*V^[-son +voise]#", "did you mean 'voice'"),
        ("*V^[-son +voice#", r"'\[' is never closed"),
        ("*^{t d", "'{' is never closed"),
        ("Max^(V", r"'\(' is never closed"),
        ("*^(CC)", "expected a class"),
        ("*C!^", "ends too soon; expected a class"),
        ("^Mxa(V)", "did you mean 'Max'"),
        ("^[-son]#", "expected a kind of constraint"),
        ("Max ^V", "'V' is not understood.*'of CLASS'"),
        ("Ident^", r"expected '\('"),
        ("Ident(high, ^lwo)", "did you mean 'low'"),
        ("Ident(voice) in ^rot", "did you mean 'root'"),
        ("Ident-Adj(^voice)", "needs a scale"),
        ("Max to ^V", "narrows only a change"),
        ("Contiguity at ^final", "only of medial"),
        ("Max / V^", "expected '_'"),
        ("Max / _ ^CV", "at most one class a side"),
        ("Agree(voice) ^CCC", "one class or two"),
        ("*a ^k", "'k' is not in the inventory"),
    ],
)
def test_an_error_points_at_its_place(marked, message):
    with pytest.raises(PhonoError, match=message) as caught:
        Constraint(marked.replace("^", "")).compile(INVENTORY)
    assert str(caught.value).splitlines()[-1] == " " * (4 + marked.index("^")) + "^"


def test_a_class_cannot_be_its_own_member():
    with pytest.raises(PhonoError, match="class 'Loop' is defined in terms of itself"):
        Constraint("*Loop").compile(INVENTORY)


@pytest.mark.parametrize(
    ("typed", "plain"),
    [
        ("*V at #", "*V a t #"),
        ("*{t on d}", "*{t o n d}"),
        ("* t, d | *a", "*td | a"),
        ("*!CC on  C", "*V C on C"),
        ("*Front_V", "*i"),
        ("agree(Voi)[-son]", "Agree(voice) [-sonorant]"),
        ("IDENT([+voice]) / V_#", "Ident(+voice) / V _ #"),
        ("Ident(voice)/_V", "Ident(voice) / _ V"),
        ("Max(V)in root of a", "Max(a) in root"),
        ("Max() / [+spread_gl]__", "Max / h _"),
    ],
)
def test_spellings_of_one_constraint(typed, plain):
    one, other = (vars(Constraint(text).compile(INVENTORY)) for text in (typed, plain))
    assert str(one) == str(other)


METATHESIS = """
data = ["it-sak -> istak", "it-pak", "is-tak", "at", "sa"]
constraints = ["*ts", "*CC#", "*#CC", "*#t", "*s#", "Max", "Dep", "Ident(continuant)"{}]
gen = {{ change = false, insert = false }}
"""


@pytest.mark.parametrize("backend", ["lp", "bcd"])
def test_metathesis_is_on_only_with_linearity(backend):
    analysis = fit(parse_problem(METATHESIS.format(', "Linearity"')), backend=backend)
    assert analysis.predict("kat-sa") == "kasta"
    assert "Metathesis: ts → st" in str(analysis)
    with pytest.raises(PhonoError, match="GEN cannot turn /it-sak/"):
        fit(parse_problem(METATHESIS.format("")), backend=backend)


def test_a_metathesis_is_undone_for_a_heard_word_and_is_said_not_to_ride():
    problem = parse_problem(METATHESIS.format(', "Linearity"'))
    assert infer(fit(problem), "kasta")[0].underlying == ["kasta", "katsa"]
    assert "(ts, st): It was not tried" in str(freeride(problem))
