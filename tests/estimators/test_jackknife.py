import pickle
from math import inf

import numpy as np
import oracles
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse
from sklearn.base import clone
from sklearn.dummy import DummyRegressor
from sklearn.exceptions import NotFittedError
from sklearn.linear_model import LinearRegression, Ridge
from sklearn.model_selection import KFold, ShuffleSplit
from sklearn.tree import DecisionTreeRegressor, ExtraTreeRegressor

from conformal_shift import ClassifierRatio, JackknifePlusRegressor
from conformal_shift._estimators import jackknife

rng = np.random.default_rng(0)
X, NEW = rng.normal(size=(39, 2)), rng.normal(size=(20, 2))
Y = X[:, 0] + rng.normal(size=39)


def tilt(X):
    return np.exp(np.asarray(X)[:, 0] / 2)


def whole_tilt(X):
    """Its masses often add up to exactly 1 - alpha."""
    return 1 + np.floor(np.abs(np.asarray(X)[:, 0]))


def by_definition(model, X, y, new, folds):
    mu, R = np.empty((len(new), len(y))), np.empty(len(y))
    for rest, fold in KFold(folds).split(X):
        fitted = clone(model.estimator).fit(X[rest], y[rest])
        mu[:, fold], R[fold] = fitted.predict(new)[:, None], abs(y[fold] - fitted.predict(X[fold]))
    w, test_w = ((model.density_ratio or (lambda A: np.ones(len(A))))(A) for A in (X, new))
    ends = [
        [side * oracles.threshold(side * m + R, model.alpha, w, own) for side in (-1, 1)]
        for m, own in zip(mu, test_w, strict=True)
    ]
    return np.array(ends)


def test_the_worked_example():
    w, y = [[3], [3], [2], [1], [1]], [1, 2, 4, 7, 11]
    equal = JackknifePlusRegressor(DummyRegressor(), 0.4).fit(w, y)
    assert equal.predict_interval([[1]]).tolist() == [[1, 11]]
    weighted = JackknifePlusRegressor(DummyRegressor(), 0.5, np.ravel).fit(w, y)
    found = weighted.predict_interval([[1], [2], [3], [10], [11]])
    assert found.tolist() == [[2, 9.5], [2, 9.5], [1, 11], [-4, 11], [-inf, inf]]


def test_intervals_are_the_definitions():
    rng, finite = np.random.default_rng(1), []
    for _ in range(60):
        n, p = rng.integers(6, 13), rng.integers(1, 4)
        X, y, new = rng.normal(size=(n, p)), rng.normal(size=n), 2 * rng.normal(size=(6, p))
        intercept, folds = bool(rng.integers(2)), rng.choice([n, n, 3])
        estimator = [
            LinearRegression(fit_intercept=intercept),
            Ridge(rng.random(), fit_intercept=intercept),
            DecisionTreeRegressor(max_depth=2, random_state=0),
        ][rng.integers(3)]
        ratio, cv = rng.choice([None, tilt, whole_tilt]), None if folds == n else KFold(folds)
        model = JackknifePlusRegressor(estimator, rng.choice([0.2, 0.25, 0.4]), ratio, cv)
        found = model.fit(X, y).predict_interval(new)
        assert_allclose(found, by_definition(model, X, y, new, folds), atol=1e-9)
        finite.extend(np.isfinite(found[:, 0]))
    assert 0.5 < np.mean(finite) < 1


@pytest.mark.parametrize("estimator", [LinearRegression(), Ridge(0.1)])
@pytest.mark.parametrize(
    "more", [3 * X[:, :1], np.ones((39, 1)), np.eye(39, 2), rng.normal(size=(39, 50))]
)
def test_the_closed_form_survives_collinear_lone_and_many_columns(estimator, more):
    wide = np.column_stack([X, more])
    model, new = JackknifePlusRegressor(estimator, 0.2).fit(wide, Y), wide[:5] + 1
    assert_allclose(model.predict_interval(new), by_definition(model, wide, Y, new, 39), atol=1e-7)


def test_least_squares_is_fitted_once():
    assert JackknifePlusRegressor(LinearRegression()).fit(X, Y).folds_ == []


@pytest.mark.parametrize("n", [36, 39])  # alpha (n + 1) is whole for the second
@pytest.mark.parametrize("cv", [None, 5])
def test_equal_weights_give_mapies_intervals(n, cv):
    mapie = pytest.importorskip("mapie.regression")
    peer = mapie.CrossConformalRegressor(Ridge(), 0.9, cv=cv or -1, random_state=0)
    theirs = peer.fit_conformalize(X[:n], Y[:n]).predict_interval(NEW)[1][:, :, 0]
    ours = JackknifePlusRegressor(Ridge(), 0.1, cv=cv, random_state=0).fit(X[:n], Y[:n])
    assert_allclose(ours.predict_interval(NEW), theirs)


@pytest.mark.parametrize("estimator", [DummyRegressor(), LinearRegression()])
def test_a_tied_outcome_is_inside(estimator):
    for y in np.arange(1, 12) / 10:
        model = JackknifePlusRegressor(estimator).fit(np.zeros((20, 1)), [y] * 5 + [0.23] * 15)
        assert model.diagnose([[0], [0]], y=[y, 0.23]).coverage == 1


def test_only_the_seed_changes_the_answer(monkeypatch):
    given = JackknifePlusRegressor(ExtraTreeRegressor(), 0.2, ClassifierRatio(), 4, random_state=0)
    with pytest.raises(NotFittedError):
        given.predict_interval(NEW)

    def intervals(**changes):
        model = clone(given).set_params(**changes).fit(X, Y, NEW)
        return pickle.loads(pickle.dumps(model)).predict_interval(NEW, [0.2, 0.3])

    first = intervals()
    assert first.shape == (20, 2, 2)
    assert (intervals(random_state=1) != first).any()
    monkeypatch.setattr(jackknife, "CELLS", 100)
    with pytest.importorskip("joblib").parallel_config("threading"):
        assert_array_equal(intervals(n_jobs=2), first)


def test_reweighting_gives_what_a_new_fit_would():
    model = JackknifePlusRegressor(Ridge(), 0.3, cv=KFold(3)).fit(X, Y)
    before = model.predict_interval(NEW)
    found = (
        model.set_params(density_ratio=ClassifierRatio()).reweight(NEW + 1).predict_interval(NEW)
    )
    assert_array_equal(found, clone(model).fit(X, Y, NEW + 1).predict_interval(NEW))
    assert (found != before).any()


@pytest.mark.parametrize("cv", [None, KFold(3)])
def test_every_kind_of_table_gives_the_same(cv):
    model = JackknifePlusRegressor(Ridge(tol=1e-12), cv=cv)
    expected = model.fit(X, Y).predict_interval(NEW)
    for kind in (np.ndarray.tolist, sparse.coo_matrix):
        assert_allclose(model.fit(kind(X), Y).predict_interval(kind(NEW)), expected, atol=1e-6)
    table, new = (pd.DataFrame(A, 100 - np.arange(len(A)), ["a", "b"]) for A in (X, NEW))
    assert_allclose(model.fit(table, Y).predict_interval(new[["b", "a"]]), expected)
    assert model.n_features_in_ == 2


@pytest.mark.parametrize("cv", [1, True, ShuffleSplit(3), [(np.arange(39), np.arange(39))]])
def test_folds_that_do_not_hold_out_each_row_are_refused(cv):
    with pytest.raises(ValueError, match="cv must"):
        JackknifePlusRegressor(Ridge(), cv=cv).fit(X, Y)
