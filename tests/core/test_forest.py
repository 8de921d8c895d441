from fractions import Fraction
from itertools import pairwise
from math import isqrt

import numpy as np
import pytest
from scipy.stats import chisquare

from conformal_shift._core.forest import out_of_bag_probabilities, out_of_bag_votes
from conformal_shift._replication.common import airfoil_data
from conformal_shift._replication.common.sources import Origin


def draw(key, index):
    z = (key + (index + 1) * 0x9E3779B97F4A7C15) % 2**64
    z = (z ^ z >> 30) * 0xBF58476D1CE4E5B9 % 2**64
    z = (z ^ z >> 27) * 0x94D049BB133111EB % 2**64
    return z ^ z >> 31


def draw_below(key, index, bound):
    return (draw(key, index) >> 32) * bound >> 32


def drawn_features(key, p):
    features = list(range(p))
    for j in range(isqrt(p)):
        other = j + draw_below(key, 2 + j, p - j)
        features[j], features[other] = features[other], features[j]
    return tuple(features[: isqrt(p)])


def impurity(y):
    return Fraction(int(y.sum()) * int((1 - y).sum()), len(y))


def grow(X, y, key, min_leaf):
    """A whole, stored tree: a class, or (feature, cut, left, right)."""
    cuts = [
        (impurity(y[left]) + impurity(y[~left]), feature, (low + high) / 2)
        for feature in (drawn_features(key, X.shape[1]) if 0 < y.sum() < len(y) else [])
        for low, high in pairwise(np.unique(X[:, feature]))
        if min_leaf <= (left := X[:, feature] <= low).sum() <= len(y) - min_leaf
    ]
    if not cuts and min_leaf > 1:
        return int(draw_below(key, 0, len(y)) < y.sum())
    if not cuts:
        return key % 2 if 2 * y.sum() == len(y) else int(2 * y.sum() > len(y))
    _, feature, cut = min(cuts, key=lambda candidate: candidate[0])
    sides = enumerate([X[:, feature] <= cut, X[:, feature] > cut])
    return feature, cut, *(grow(X[s], y[s], draw(key, side), min_leaf) for side, s in sides)


def plain_votes(X, y, seed, trees, min_leaf):
    n = len(y)
    for_one, votes = np.zeros(n, int), np.zeros(n, int)
    for key in (draw(seed, tree) for tree in range(trees)):
        sample = [draw_below(draw(key, 0), i, n) for i in range(n)]
        tree = grow(X[sample], y[sample], draw(key, 1), min_leaf)
        for row in set(range(n)) - set(sample):
            node = tree
            while isinstance(node, tuple):
                node = node[2] if X[row, node[0]] <= node[1] else node[3]
            for_one[row] += node
            votes[row] += 1
    return for_one, votes


@pytest.mark.parametrize(
    ("rows", "features", "levels", "min_leaf", "trees"),
    [
        (1, 1, 1, 1, 3),
        (2, 3, 2, 1, 30),
        (46, 5, 3, 1, 40),
        (150, 1, 10**6, 1, 5),
        (200, 2, 2, 1, 20),
        (300, 17, 40, 1, 3),
        (400, 5, 10**6, 1, 2),
        (400, 4, 30, 7, 4),
        (400, 4, 30, 40, 4),
        (2600, 4, 12, 1, 1),
    ],
)
def test_votes_equal_those_of_whole_stored_trees(rows, features, levels, min_leaf, trees):
    rng = np.random.default_rng(rows)
    X = rng.integers(levels, size=(rows, features)).astype(float)
    y = (rng.random(rows) < 0.2 + 0.5 * X[:, 0] / levels).astype(int)
    ours = out_of_bag_votes(X, y, 7, trees, min_leaf)
    np.testing.assert_array_equal(ours, plain_votes(X, y, 7, trees, min_leaf))


def test_votes_agree_when_ranks_far_outnumber_a_nodes_rows():
    rng = np.random.default_rng(0)
    X = rng.random((4500, 1))
    y = ((X[:, 0] > 0.97) & (rng.random(4500) < 0.5)).astype(int)
    np.testing.assert_array_equal(out_of_bag_votes(X, y, 1, 1), plain_votes(X, y, 1, 1, 1))


def test_votes_agree_on_airfoil_with_repeated_rows():
    rng = np.random.default_rng(0)
    X = airfoil_data.load(Origin()).to_numpy()[:, :5]
    X, y = X[np.r_[rng.permutation(1503)[:752], rng.integers(60, size=200)]], np.arange(952) >= 752
    np.testing.assert_array_equal(out_of_bag_votes(X, y, 3, 4), plain_votes(X, 1 * y, 3, 4, 1))


def test_the_draws_are_uniform():
    pairs = [drawn_features(draw(1, i), 5) for i in range(20_000)]
    counts = np.unique(pairs, axis=0, return_counts=True)[1]
    assert len(counts) == 20
    assert chisquare(counts).pvalue > 1e-3
    _, votes = out_of_bag_votes(np.zeros((50, 1)), np.arange(50) % 2, 0, 4000)
    chance = (1 - 1 / 50) ** 50
    assert np.abs(votes / 4000 - chance).max() < 4.5 * np.sqrt(chance * (1 - chance) / 4000)


def test_a_row_that_no_tree_left_out_gets_the_class_share():
    X, y = np.arange(8.0)[:, None], np.arange(8) < 2
    unseen = out_of_bag_votes(X, y, 0, 1)[1] == 0
    assert set(out_of_bag_probabilities(X, y, 0, 1)[unseen]) == {0.25}
