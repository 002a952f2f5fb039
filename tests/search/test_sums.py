"""The two candidate spaces against enumeration."""

import numpy as np
import pytest
from hypothesis import given, settings, strategies as st
from scipy.special import logsumexp, softmax

from oracles import all_candidates, cases, naive_marks, naive_steps
from phonolearn.candidates.forms import Underlying
from phonolearn.constraints.constraint import Constraint
from phonolearn.grammar.gen import Gen
from phonolearn.grammar.phonology import Phonology
from phonolearn.search.sums import Generated
from phonolearn.segments.inventory import Inventory
from phonosolver.space import Listed, Observations
from phonosolver.weights.maxent import maxent


def one_for_each_correspondence(phonology, form):
    """Of the paths that link the same segments, the one that inserts earliest."""
    found = {}
    for candidate in sorted(all_candidates(phonology, form), key=naive_steps):
        links, made = [], 0
        for at, source, result in candidate.maps():
            links += [(at, len(source), made, len(result))] if source and result else []
            made += len(result)
        found.setdefault((candidate.output, *links), candidate)
    return list(found.values())


@settings(max_examples=120)
@given(cases(), st.lists(st.floats(0, 4), min_size=6, max_size=6), st.integers(0, 10**6))
def test_sums_equal_enumeration(case, numbers, pick):
    phonology, form = case
    forms, weights = [form, Underlying((("a",),))], np.array(numbers[: len(phonology.names)])
    lists = [one_for_each_correspondence(phonology, each) for each in forms]
    heard = [found[pick % len(found)].output for found in lists]
    same = [[c for c in found if c.output == output] for found, output in zip(lists, heard)]
    for space, own in (
        (Generated(phonology, forms), lists),
        (Generated(phonology, forms, heard), same),
    ):
        marks = [naive_marks(phonology, found) for found in own]
        listed = Listed(np.vstack(marks), np.repeat([0, 1], list(map(len, marks))))
        for each in (space, listed):
            sums = each.sums(weights)
            assert sums.log_partition == pytest.approx([logsumexp(-m @ weights) for m in marks])
            assert np.allclose(sums.expected, [softmax(-m @ weights) @ m for m in marks])
            assert each.best(weights) @ weights == pytest.approx([min(m @ weights) for m in marks])


DEVOICING = Phonology(
    Inventory(("a", "d", "t")),
    tuple(map(Constraint, ["*d#", "Max", "Dep", "Ident(voice)", "Ident(syllabic)"])),
    Gen(insertions=1),
)
TAD = Underlying((tuple("tad"),))


def test_a_correspondence_is_counted_once():
    # There are 20 ways to link three segments with three in order. Two need more insertions.
    sums = Generated(DEVOICING, [TAD], [tuple("tat")]).sums(np.zeros(5))
    assert np.exp(sums.log_partition) == pytest.approx([18])


def test_samples_follow_the_probabilities():
    weights, draws = np.array([2, 1, 1.5, 0.5, 1]), 4000
    marks = naive_marks(DEVOICING, one_for_each_correspondence(DEVOICING, Underlying((("d",),))))
    listed = Listed(np.tile(marks, (draws, 1)), np.arange(draws).repeat(len(marks)))
    for space in (Generated(DEVOICING, [Underlying((("d",),))] * draws), listed):
        drawn = space.sample(weights, np.random.default_rng(0))
        assert drawn.mean(axis=0) == pytest.approx(softmax(-marks @ weights) @ marks, abs=0.04)


def test_maxent_finds_the_same_weights_in_either_space():
    heard, counts = [tuple("tat"), tuple("tad"), tuple("ta")], np.array([6.0, 3, 1])
    candidates = one_for_each_correspondence(DEVOICING, TAD)
    same = [[c for c in candidates if c.output == output] for output in heard]
    generated = Generated(DEVOICING, [TAD]), Generated(DEVOICING, [TAD] * 3, heard)
    listed = (
        Listed(naive_marks(DEVOICING, candidates), np.zeros(len(candidates), int)),
        Listed(naive_marks(DEVOICING, sum(same, [])), np.repeat(range(3), list(map(len, same)))),  # noqa: RUF017
    )
    first, second = (
        maxent(Observations(*spaces, np.zeros(3, int), counts), np.zeros((0, 5)), sigma=3)
        for spaces in (generated, listed)
    )
    assert first.converged and first.weights == pytest.approx(second.weights, abs=1e-3)
