from math import inf

import numpy as np
import oracles
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from conformal_shift import (
    cluster_weights,
    conformal_threshold,
    exchangeable_probabilities,
    exchangeable_set,
    exchangeable_threshold,
    group_probabilities,
    group_threshold,
)


@pytest.mark.parametrize("N", range(1, 7))
def test_probabilities_equal_the_sum_over_permutations(N):
    weights = np.random.default_rng(N).exponential(size=(N, N))
    weights[0, 1::2] = 0
    right = np.array(oracles.probabilities(weights), dtype=float)
    assert_allclose(exchangeable_probabilities(weights), right, rtol=0, atol=1e-12)
    assert_allclose(exchangeable_probabilities(weights * 1e200), right, rtol=0, atol=1e-12)


@pytest.mark.parametrize("sizes", [(3, 3), (3, 1, 2), (6,), (2, 2, 1, 1)])
def test_groups_equal_the_sum_over_permutations(sizes):
    w = np.random.default_rng(len(sizes)).exponential(size=(7, len(sizes) + 1))
    w[2, 0] = 0
    right = np.array(oracles.probabilities(np.repeat(w.T, [*sizes, 1], axis=0)), dtype=float)
    assert_allclose(group_probabilities(sizes, w[:6], w[6:])[0], right, rtol=0, atol=1e-12)


def test_large_groups_of_one_law_reduce_to_covariate_shift():
    rng = np.random.default_rng(0)
    scores, w = rng.random(300), np.exp(rng.normal(size=305))
    table = np.column_stack([np.full(305, 1e-200), np.full(305, 1e200), w])
    found = group_threshold(scores, 0.1, [100, 200], table[:300], table[300:])
    assert_array_equal(found, conformal_threshold(scores, 0.1, w[:300], w[300:]))


@pytest.mark.parametrize(("alpha", "right"), [(0.1, 9), (0.7, 3), (0.05, inf)])
def test_rounding_does_not_move_the_rank(alpha, right):
    assert exchangeable_threshold(range(1, 10), alpha, np.full((10, 10), 0.3)) == right
    assert group_threshold(range(1, 10), alpha, [4, 5], np.ones((9, 3)), np.ones((1, 3))) == right


def test_coverage_given_the_unordered_points_is_at_least_nominal():
    rng = np.random.default_rng(0)
    for _ in range(20):
        weights, scores = rng.exponential(size=(5, 5)), rng.random(5)
        as_test_point = [np.roll(np.arange(5), -i - 1) for i in range(5)]
        covered = exchangeable_set(
            scores[as_test_point], 0.4, [weights[:, o] for o in as_test_point]
        )
        chances = np.array(oracles.probabilities(weights))
        assert 0.6 <= chances[covered].sum() < 0.6 + chances.max()


def test_cluster_weights():
    found = cluster_weights("abc", source={"a": 0.25, "b": 0.75}, target={"a": 0.5, "c": 0.5})
    assert found.tolist() == [2, 0, inf]
    with pytest.raises(ValueError, match="'d'"):
        cluster_weights("d", {"a": 1}, {"a": 1})


def test_refusals():
    with pytest.raises(ValueError, match="group_threshold"):
        exchangeable_probabilities(np.ones((21, 21)))
    with pytest.raises(ValueError, match="probability 0"):
        exchangeable_probabilities([[1, 0], [1, 0]])
    with pytest.raises(ValueError, match="table cells"):
        group_probabilities([500] * 3, np.ones((1500, 4)), np.ones((1, 4)))
