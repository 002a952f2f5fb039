"""Slow, plain versions of the algorithms, and strategies for their inputs."""

from itertools import permutations, product

import numpy as np
from hypothesis import strategies as st
from scipy.optimize import linprog

import naive
from phonolearn.candidates.forms import Candidate, Step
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


def all_candidates(phonology, underlying):
    """Every candidate that GEN allows, by the naive GEN."""
    paths = naive.candidates(phonology.gen, phonology.inventory.symbols, underlying.segments)
    return [Candidate(underlying, tuple(map(Step._make, steps))) for steps in paths]


def naive_marks(phonology, candidates):
    """[candidates, constraints], by the naive counter."""
    return np.array(
        [
            [naive.count(c.definition, *form[:2], steps) for c in phonology.constraints]
            for form, steps in candidates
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
