from fractions import Fraction
from itertools import permutations
from math import inf, nan

import numpy as np
import oracles
import pytest
from hypothesis import given, settings, strategies as st

from conformal_shift import conformal_threshold
from conformal_shift._core.threshold import plain_threshold


@pytest.mark.parametrize(
    ("n", "alpha", "right"),
    [(9, 0.1, 9), (9, 0.7, 3), (9, 0.05, inf), (99, 0.1, 90), (99, 0.7, 30), (10, 0.1, 10)],
)
@pytest.mark.parametrize("weight", [1, 0.1, 1 / 3, 1e-320, 1e308])
def test_rounding_never_moves_the_rank(n, alpha, right, weight):
    scores = np.arange(1, n + 1)
    assert conformal_threshold(scores, alpha) == right
    assert conformal_threshold(scores, alpha, [weight] * n, [weight]).tolist() == [right]


@pytest.mark.parametrize("order", list(permutations(range(4))))
def test_each_test_weight_has_its_own_threshold(order):
    scores, weights = np.array([1, 2, 3, 4])[[*order]], np.array([7, 1, 1, 1])[[*order]]
    tests, right = [0, 1, 3, 4], [2, 3, 4, inf]
    assert conformal_threshold(scores, 0.25, weights, tests).tolist() == right
    assert [conformal_threshold(scores, 0.25, weights, w) for w in tests] == right


def test_a_light_test_point_needs_few_rows():
    assert conformal_threshold([1, 2, 3, 4], 0.1, [1] * 4, [0.1, 1]).tolist() == [4, inf]


@pytest.mark.parametrize("weight", [1e-3, 1e3, 1e308])
def test_scale_does_not_matter(weight):
    assert conformal_threshold(range(1, 25), 0.1, [weight] * 24, weight) == 23


def test_edges():
    assert conformal_threshold(range(1, 25), 0.1, [1] * 24, inf) == inf
    assert conformal_threshold([], 0.1) == inf
    assert conformal_threshold([], 0.1, [], [1]).tolist() == [inf]
    assert conformal_threshold([1], 0.1, [1], []).shape == (0,)
    assert type(conformal_threshold([1, 2], 0.5)) is float


@pytest.mark.parametrize("alpha", [np.float32(0.7), np.float64(0.7), Fraction(7, 10)])
def test_alpha_of_any_type_is_its_decimal(alpha):
    assert conformal_threshold(range(1, 10), alpha) == 3


@pytest.mark.parametrize(
    ("change", "name"),
    [
        ({"weights": [1, -1]}, "weights"),
        ({"weights": [1, nan]}, "weights"),
        ({"weights": [1, inf]}, "weights"),
        ({"weights": [0, 0]}, "weights"),
        ({"weights": [1]}, "weights"),
        ({"weights": None}, "test_weights"),
        ({"test_weights": None}, "test_weights"),
        ({"test_weights": [-1]}, "test_weights"),
        ({"test_weights": [nan]}, "test_weights"),
        ({"scores": [1, nan]}, "scores"),
        ({"scores": [[1, 2], [3, 4]]}, "scores"),
        ({"scores": ["a", "b"]}, "scores"),
        *[({"alpha": alpha}, "alpha") for alpha in (90, 0, 1, nan, None, True, "0.1")],
    ],
)
def test_bad_input_names_the_argument(change, name):
    good = {"scores": [1, 2], "alpha": 0.1, "weights": [1, 1], "test_weights": [1]}
    with pytest.raises(ValueError, match=name):
        conformal_threshold(**good | change)


tying = st.sampled_from([0.0, 0.1, 0.2, 0.3, 1.0, 2.0, 3.0, 1e-17, 1e17])
any_weight = st.one_of(tying, st.floats(0, 1.7e308))


@settings(max_examples=600)
@given(
    pairs=st.one_of(
        st.lists(st.tuples(st.integers(-5, 5), kind), min_size=1, max_size=25)
        for kind in (st.integers(0, 3), tying, any_weight)
    ).filter(lambda pairs: any(w for _, w in pairs)),
    tests=st.lists(st.one_of(any_weight, st.just(inf)), min_size=1, max_size=5),
    alpha=st.one_of(st.integers(1, 19).map(lambda k: k / 20), st.floats(1e-20, 1 - 1e-12)),
)
def test_agrees_with_rational_arithmetic(pairs, tests, alpha):
    scores, weights = zip(*pairs, strict=True)
    right = [oracles.threshold(scores, alpha, weights, w) for w in tests]
    assert conformal_threshold(scores, alpha, weights, tests).tolist() == right
    assert conformal_threshold(scores, alpha) == oracles.threshold(
        scores, alpha, [1] * len(scores), 1
    )


@pytest.mark.parametrize("heavy", [slice(0), slice(20_000), slice(45_000, None)])
@pytest.mark.parametrize("scale", [1, 2.0**1000, 2.0**-1070])
def test_long_inputs_agree_with_whole_numbers(heavy, scale):
    rng = np.random.default_rng(0)
    weights, tests = rng.integers(0, 9, 50_000), rng.integers(0, 30_000, 40_000)
    weights[heavy] *= 100
    places = np.searchsorted(10 * np.cumsum(weights), 9 * (weights.sum() + tests))
    right = np.where(places < len(weights), places, inf)
    scores = rng.permutation(50_000)
    ours = conformal_threshold(scores, 0.1, scale * weights[scores], scale * tests)
    np.testing.assert_array_equal(ours, right)


def test_a_long_sum_does_not_drift():
    n = 99_999
    assert conformal_threshold(np.arange(1, n + 1), 0.1, np.full(n, 0.1), 0.1) == 90_000


def test_the_plain_version_agrees_with_the_fast_one():
    rng = np.random.default_rng(0)
    for n in range(1, 200):
        scores, weights = rng.integers(30, size=n), rng.lognormal(size=n)
        alpha, test_weight = rng.uniform(0.01, 0.6), rng.lognormal()
        arguments = scores, alpha, weights, test_weight
        assert plain_threshold(*arguments) == conformal_threshold(*arguments)
