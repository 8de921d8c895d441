from math import inf

import numpy as np
import oracles
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from sklearn.linear_model import LinearRegression, Ridge
from sklearn.neighbors import KNeighborsRegressor

from conformal_shift import FullConformalRegressor


def tilt(X):
    return np.exp(np.asarray(X)[:, 0] / 2)


def refitting_accepts(model, X, y, x, candidate):
    """Refit with (x, candidate) by least squares on rows that spell out the penalty."""
    X, y, ridge = np.vstack([X, x]), np.append(y, candidate), model.estimator
    design = np.column_stack([X, np.full(len(X), float(ridge.fit_intercept))])
    penalty = np.sqrt(getattr(ridge, "alpha", 0)) * np.eye(X.shape[1], X.shape[1] + 1)
    padded = np.vstack([design, penalty]), np.append(y, np.zeros(len(penalty)))
    scores = np.abs(y - design @ np.linalg.lstsq(*padded)[0])
    w = tilt(X) if model.density_ratio else np.ones(len(X))
    return scores[-1] <= oracles.threshold(scores[:-1], model.alpha, w[:-1], w[-1])


def test_exact_sets_agree_with_refitting():
    rng, shapes = np.random.default_rng(0), set()
    for _ in range(150):
        n, p, intercept = rng.integers(6, 12), rng.integers(1, 4), bool(rng.integers(2))
        X, y = rng.normal(size=(n, p)), rng.normal(size=n)
        x = rng.normal(size=p) * rng.choice([1, 8])  # far rows give unbounded and broken sets
        estimator = Ridge(rng.random()) if rng.integers(2) else LinearRegression()
        estimator.set_params(fit_intercept=intercept)
        model = FullConformalRegressor(estimator, rng.choice([0.2, 0.5]), rng.choice([None, tilt]))
        (pieces,) = model.fit(X, y).predict_set([x])
        ends = pieces[np.isfinite(pieces)]
        shapes.add((len(pieces) > 1, bool(np.isinf(pieces).any())))
        for candidate in [*(ends - 1e-6), *(ends + 1e-6), *rng.normal(0, 5, 8), -1e5, 1e5]:
            inside = ((pieces[:, 0] <= candidate) & (candidate <= pieces[:, 1])).any()
            assert inside == refitting_accepts(model, X, y, x, candidate)
    assert shapes >= {(False, False), (False, True), (True, True)}


rng = np.random.default_rng(1)
X, NEW = rng.normal(size=(30, 2)), rng.normal(size=(2, 2))
Y = X[:, 0] + rng.normal(size=30)


def intervals(y=Y, X=X, new=NEW, estimator=None, **options):
    model = FullConformalRegressor(estimator or LinearRegression(), 0.2, tilt, **options)
    return model.fit(X, y).predict_interval(new)


@pytest.mark.parametrize("options", [{}, {"estimator": KNeighborsRegressor(), "grid": 30}])
def test_sets_move_with_the_response(options):
    near_zero = intervals(**options)
    assert np.isfinite(near_zero).all()
    assert_allclose(intervals(Y + 10_000, **options) - 10_000, near_zero, atol=1e-8)


def test_a_grid_gives_the_exact_set_within_one_step_outside():
    gap = (intervals(grid=np.arange(-6, 6, 0.1)) - intervals()) * [-1, 1]
    assert ((gap > 0) & (gap <= 0.1)).all()


def test_a_set_at_the_grids_edge_warns_and_stays_open():
    lower, upper = intervals(new=NEW[:1])[0]
    with pytest.warns(UserWarning, match="edge"):
        (found,) = intervals(new=NEW[:1], grid=np.linspace(lower - 1, upper - 0.1, 20))
    assert lower - 1 < found[0] < lower
    assert found[1] == inf


def test_repeated_and_rescaled_columns_change_nothing():
    wide, new = (np.column_stack([A, A[:, 1] * 1e9, np.ones(len(A))]) for A in (X, NEW))
    assert_allclose(intervals(X=wide, new=new), intervals())


def test_a_row_in_a_new_direction_could_have_any_response():
    found = intervals(X=np.column_stack([X, np.zeros(30)]), new=[[0, 0, 1]])
    assert found.tolist() == [[-inf, inf]]


def test_columns_pair_by_name():
    table, new = (pd.DataFrame(A, columns=["a", "b"]) for A in (X, NEW))
    model = FullConformalRegressor(Ridge()).fit(table, Y)
    assert_allclose(model.predict_interval(new[["b", "a"]]), model.predict_interval(new))
