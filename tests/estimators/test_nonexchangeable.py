import pickle

import numpy as np
import oracles
import pandas as pd
import pytest
from models import Column
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.base import clone
from sklearn.linear_model import Lasso, LinearRegression, Ridge

from conformal_shift import (
    FullConformalRegressor,
    FullNonExchangeableRegressor,
    NonExchangeableRegressor,
)
from conformal_shift._core.checks import as_level
from conformal_shift._core.nonexchangeable import TaggedRows, decayed, swap_places
from conformal_shift._core.rolling import rolling_intervals

rng = np.random.default_rng(0)
X, NEW = rng.normal(size=(40, 2)), rng.normal(size=(5, 2))
Y = X[:, 0] + rng.normal(size=40)


def test_split_intervals_are_the_definitions():
    rng = np.random.default_rng(1)
    for n in rng.integers(1, 30, 50):
        y, decay, alpha = rng.integers(-9, 9, n), rng.choice([0.8, 0.99, 1]), rng.choice([0.1, 0.5])
        model = NonExchangeableRegressor(Column(0), alpha, decay, prefit=True)
        given = rng.choice([0.25, 0.5, 1], n)
        for weights, w in [(None, [decay ** (n - i) for i in range(n)]), (given, given)]:
            q = oracles.threshold(abs(y), alpha, w, 1)
            model.conformalize(np.zeros((n, 1)), y, weights)
            assert model.predict_interval([[0]]).tolist() == [[-q, q]]


def refitting_accepts(X, y, tags, K, weights, alpha, penalty, intercept):
    """The last row is the candidate. Solves the normal equations with the swapped tags."""
    tags = np.append(tags, 1)
    tags[K], tags[-1] = tags[-1], tags[K]
    Z = np.column_stack([X, np.ones(len(X))]) if intercept else X
    prior = penalty * np.diag(np.arange(Z.shape[1]) < X.shape[1])
    R = np.abs(y - Z @ np.linalg.solve(Z.T * tags @ Z + prior, Z.T * tags @ y))
    return R[-1] <= oracles.threshold(R[:-1], alpha, weights, 1)


def test_full_sets_agree_with_refitting():
    rng, shapes = np.random.default_rng(2), set()
    for _ in range(200):
        n, p, alpha = rng.integers(6, 12), rng.integers(1, 4), rng.choice([0.2, 0.5])
        X, y = rng.normal(size=(n, p)), rng.normal(size=n)
        x, K = rng.normal(size=p) * rng.choice([1, 8]), rng.integers(n + 1)
        weights, tags = rng.uniform(0.2, 1, n), rng.uniform(0.05, 1, n)
        terms = rng.choice([0, rng.random()]), bool(rng.integers(2))
        pieces = TaggedRows(X, y, tags, *terms).conformal_set(x, K, weights, as_level(alpha))
        ends = pieces[np.isfinite(pieces)]
        shapes.add((len(pieces) > 1, bool(np.isinf(pieces).any())))
        for candidate in [*(ends - 1e-6), *(ends + 1e-6), *rng.normal(0, 5, 4), -1e5, 1e5]:
            inside = ((pieces[:, 0] <= candidate) & (candidate <= pieces[:, 1])).any()
            rows = np.vstack([X, x]), np.append(y, candidate)
            assert inside == refitting_accepts(*rows, tags, K, weights, alpha, *terms)
    assert shapes >= {(False, False), (False, True), (True, True)}


def test_each_test_row_swaps_by_weight():
    weights, tags = np.array([0, 0.25, 0.75, 1]), np.array([0.1, 0.2, 0.3, 0.4])
    model = FullNonExchangeableRegressor(Ridge(2), 0.5, random_state=0)
    found = model.fit(X[:4], Y[:4], weights, tags).predict_interval([NEW[0]] * 900)
    rows = TaggedRows(X[:4], Y[:4], tags, 2, True)
    ends = [rows.conformal_set(NEW[0], K, weights, as_level(0.5)).max() for K in range(5)]
    shares = np.isclose(found[:, 1:], ends).mean(axis=0)
    assert_allclose(shares, np.append(weights, 1) / 3, atol=4 * np.sqrt(2 / 9 / 900))
    assert shares[0] == 0


@pytest.mark.parametrize("estimator", [LinearRegression(), Ridge(3)])
def test_without_decay_it_is_full_conformal(estimator):
    wide, new = (np.column_stack([A, A[:, 1] * 7, np.full(len(A), 0.1)]) for A in (X, NEW))
    new[0, 3] = 1  # a new direction
    ours, plain = (
        FullNonExchangeableRegressor(estimator, decay=1),
        FullConformalRegressor(estimator),
    )
    assert_allclose(
        *(m.fit(wide, Y + 1e6).predict_interval(new) - 1e6 for m in (ours, plain)), 1e-6
    )


@pytest.mark.parametrize(("decay", "tag_decay"), [(1, 1), (0.95, 1), (0.95, 0.8)])
@pytest.mark.parametrize("alpha", [0.1, 0.3])
def test_rolling_gives_each_rounds_own_set(decay, tag_decay, alpha):
    rng = np.random.default_rng(3)
    X, y, u = rng.standard_t(2, size=(120, 2)), rng.normal(size=120), rng.random(115)
    expected = []
    for n, uniform in enumerate(u, start=5):
        w, rows = decayed(decay, n), TaggedRows(X[:n], y[:n], decayed(tag_decay, n), 0, False)
        pieces = rows.conformal_set(X[n], swap_places(w, uniform), w, as_level(alpha))
        expected.append((pieces.min(), pieces.max()))
    assert_allclose(rolling_intervals(X, y, alpha, decay, tag_decay, u), expected, atol=1e-8)


def test_a_rows_answer_depends_on_the_seed_and_on_no_other_row():
    table, new = (pd.DataFrame(A, columns=["a", "b"]) for A in (X, NEW))
    model = FullNonExchangeableRegressor(tag_decay=0.9, random_state=0).fit(table, Y)
    found, copy = model.predict_interval(new), pickle.loads(pickle.dumps(model))
    assert_array_equal(copy.predict_interval(new.loc[[3, 1], ["b", "a"]]), found[[3, 1]])
    other = clone(model).set_params(random_state=1).fit(table, Y)
    assert (other.predict_interval(new) != found).any()


def test_too_fast_a_decay_is_diagnosed():
    split = NonExchangeableRegressor(Column(0), decay=0.89, prefit=True).conformalize(X, Y)
    for model in (split, FullNonExchangeableRegressor(decay=0.89).fit(X, Y)):
        found = model.diagnose(NEW, y=np.zeros(5))
        assert (found.infinite_share, found.verdict, found.coverage) == (1, "bad", 1)


@pytest.mark.parametrize(
    ("settings", "given", "message"),
    [
        ({"decay": 0}, {}, "decay must"),
        ({"tag_decay": 1.5}, {}, "tag_decay must"),
        ({"estimator": Lasso()}, {}, "LinearRegression or Ridge"),
        ({}, {"weights": np.full(40, 2)}, "weights must be at most 1"),
        ({}, {"tags": [1]}, "tags has 1 values"),
    ],
)
def test_a_bad_argument_is_named(settings, given, message):
    with pytest.raises(ValueError, match=message):
        FullNonExchangeableRegressor(**settings).fit(X, Y, **given)
