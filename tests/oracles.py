"""Slow, plain versions of the algorithms, and strategies for their inputs."""

from itertools import permutations, product, starmap

import numpy as np
from hypothesis import strategies as st
from scipy.optimize import linprog

import naive
from phonolearn.candidates.forms import Candidate, Step, Underlying
from phonolearn.candidates.operations import OPERATIONS
from phonolearn.constraints.constraint import Constraint
from phonolearn.grammar.gen import Gen
from phonolearn.grammar.phonology import Phonology
from phonolearn.segments.inventory import Inventory
from phonosolver.orderings import Ordering, ordering_rows
from phonosolver.support import Support
from phonosolver.tableaux import Tableaux


@st.composite
def problems(draw, most_constraints=5, most_pairs=6):
    """A support and acyclic orderings."""
    names = [f"c{n}" for n in range(draw(st.integers(2, most_constraints)))]
    row = st.lists(
        st.sampled_from([0, 1, -1, 0, 1, 2, -2]), min_size=len(names), max_size=len(names)
    )
    rows = draw(st.lists(row.filter(lambda r: max(r) > 0), max_size=most_pairs))
    faithfulness = draw(st.lists(st.sampled_from(names), unique=True))
    order = draw(st.permutations(names))
    possible = [Ordering(a, b) for n, a in enumerate(order) for b in order[n + 1 :]]
    orderings = draw(st.lists(st.sampled_from(possible), max_size=2, unique=True))
    return Support.of(names, rows, faithfulness=faithfulness), orderings


def all_rows(support, orderings=()):
    return np.vstack([support.differences, ordering_rows(support.constraints, orderings)])


def least_sum(rows):
    """The least sum of weights by HiGHS, or None if there are none."""
    result = linprog(np.ones(rows.shape[1]), -rows, -np.ones(len(rows)), bounds=(1, None))
    return result.fun if result.status == 0 else None


def total_orders(rows):
    """Every order of the columns under which each row's first nonzero entry is a W."""
    return [
        order
        for order in permutations(range(rows.shape[1]))
        if all(next((row[c] for c in order if row[c]), 0) > 0 for row in rows.tolist())
    ]


def refinements(strata):
    for parts in product(*map(permutations, strata)):
        yield [name for part in parts for name in part]


def step(consumed, output):
    """A step of the naive GEN as one of the package's."""
    (operation,) = (
        o for o in OPERATIONS if (o.consumes, len(o.outputs)) == (consumed, len(output))
    )
    return Step(operation, tuple(output))


def naive_steps(candidate):
    return [(operation.consumes, "".join(output)) for operation, output in candidate.steps]


def all_candidates(phonology, underlying):
    """Every candidate that GEN allows, by the naive GEN."""
    paths = naive.candidates(phonology.gen, phonology.inventory.symbols, underlying.segments)
    return [Candidate(underlying, tuple(starmap(step, steps))) for steps in paths]


def naive_marks(phonology, candidates):
    """[candidates, constraints], by the naive counter."""
    return np.array(
        [
            [naive.count(c.definition, *form[:2], steps) for c in phonology.constraints]
            for form, steps in ((c.input, naive_steps(c)) for c in candidates)
        ]
    )


@st.composite
def tableaux(draw, names=None):
    """Small tableaux, each with its first candidate as the winner."""
    label = st.text("abc", min_size=1, max_size=4) if names is None else names
    constraints = draw(st.lists(label, min_size=2, max_size=4, unique=True))
    inputs = draw(st.lists(label, min_size=1, max_size=3, unique=True))
    outputs = [draw(st.lists(label, min_size=2, max_size=4, unique=True)) for _ in inputs]
    row = st.lists(st.integers(0, 2), min_size=len(constraints), max_size=len(constraints))
    return Tableaux(
        tuple(constraints),
        tuple(inputs),
        np.cumsum([0, *map(len, outputs)]),
        tuple(output for some in outputs for output in some),
        np.array([0.0 if n else 1.5 for some in outputs for n in range(len(some))]),
        np.array([draw(row) for some in outputs for _ in some]),
        frozenset(draw(st.lists(st.sampled_from(constraints)))),
        orderings=(Ordering(*constraints[:2]),) * draw(st.booleans()),
    )


DEFINITIONS = [
    *("*C#", "*#V", "*CC", "*VCV", "*V+V", "*C{+ #}", "*[+voice]", "*VV on V", "*#C on C"),
    *("*CC | VV", "Agree(voice) C", "Agree(high, low) on V", "*!V !V #"),
    *("Ident(voice)", "Ident(+voice)", "Ident(syllabic)", "Ident(height)", "Ident-Adj(height)"),
    *("Ident(voice) in root", "Ident(high) of V in affix", "Ident(voice) / _ V", "*Map(C, V)"),
    *("Max", "Max(V)", "Max at final", "Max in root at initial", "Max / + _"),
    *("Dep", "Dep(C)", "Dep in root", "Dep / C _ #", "Dep at initial"),
    *("Uniformity", "Uniformity in root", "Uniformity(V)", "Contiguity", "Contiguity in root"),
    *("Linearity", "Linearity(V) in root", "Linearity at final"),
]


@st.composite
def cases(draw):
    symbols = ("a", "t", draw(st.sampled_from(["d", "i", "e"])))
    operation = st.sampled_from(["[]", "", "V", "C"])
    insertions = draw(st.sampled_from([1, 1, 2]))
    gen = Gen(
        {name: draw(operation) for name in ("change", "delete", "insert", "coalesce", "swap")},
        features=draw(st.sampled_from([(), (), ("voice",)])),
        conserve=draw(st.sampled_from([(), ("front",)])),
        insertions=insertions,
    )
    names = draw(st.lists(st.sampled_from(DEFINITIONS), min_size=2, max_size=6, unique=True))
    phonology = Phonology(Inventory(symbols), tuple(map(Constraint, names)), gen)
    length = 3 if gen.run < 2 else 1 if gen.operations["insert"] == "[]" else 2
    form = tuple(draw(st.lists(st.sampled_from(symbols), min_size=1, max_size=length)))
    cut = draw(st.integers(0, len(form)))
    return phonology, Underlying((form[:cut], form[cut:]), draw(st.integers(0, 1)))
