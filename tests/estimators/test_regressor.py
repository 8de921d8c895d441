from math import inf, nan

import numpy as np
import pandas as pd
import pytest
from models import Column, constant
from numpy.testing import assert_array_equal
from sklearn.compose import make_column_transformer
from sklearn.dummy import DummyRegressor
from sklearn.linear_model import LinearRegression, QuantileRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder
from sklearn.tree import DecisionTreeRegressor

from conformal_shift import (
    AbsoluteResidual,
    ClassifierRatio,
    NormalizedResidual,
    QuantileScore,
    WeightedConformalRegressor,
)
from conformal_shift._core.intervals import performance


def calibrated(residuals, prediction=0, **options):
    model = WeightedConformalRegressor(constant(prediction), prefit=True, **options)
    return model.conformalize([[0]] * len(residuals), prediction + np.array(residuals))


def test_an_interval_is_the_prediction_and_the_threshold():
    assert calibrated(range(1, 40), 100).predict_interval([[0]]).tolist() == [[64, 136]]


def test_several_levels_come_from_one_calibration():
    intervals = calibrated(range(1, 40)).predict_interval([[0]] * 3, alpha=[0.5, 0.1, 0.01])
    assert intervals.shape == (3, 2, 3)
    assert intervals[0].tolist() == [[-20, -36, -inf], [20, 36, inf]]


def test_a_quantile_interval_may_shrink_or_be_empty():
    score = QuantileScore(Column(0), Column(1), prefit=True)
    model = WeightedConformalRegressor(constant(0), prefit=True, conformity_score=score)
    intervals = model.conformalize([[-5, 5]] * 19, [0] * 19).predict_interval([[-8, 8], [-1, 1]])
    assert_array_equal(intervals, [[-3, 3], [nan, nan]])
    found = performance(intervals[1:], np.zeros(1))
    assert found == {"coverage": 0, "median_length": 0, "infinite_share": 0}


def test_a_spread_scales_the_interval():
    score = NormalizedResidual(Column(0), prefit=True)
    model = WeightedConformalRegressor(constant(0), prefit=True, conformity_score=score)
    model.conformalize([[2]] * 19, range(1, 20))
    assert model.predict_interval([[1], [4]]).tolist() == [[-9, 9], [-36, 36]]
    with pytest.raises(ValueError, match="positive"):
        model.predict_interval([[0]])


def test_a_users_own_score():
    class Above(AbsoluteResidual):
        def scores(self, X, y, prediction):
            return y - prediction

        def interval(self, X, prediction, threshold):
            return prediction - inf, prediction + threshold

    model = calibrated(range(-9, 10), conformity_score=Above())
    assert model.predict_interval([[0]]).tolist() == [[-inf, 8]]


def test_data_frames_reach_the_pipeline_and_pair_by_position():
    by_site = make_column_transformer((OneHotEncoder(), ["site"]))
    model = WeightedConformalRegressor(make_pipeline(by_site, DecisionTreeRegressor()))
    model.fit(pd.DataFrame({"site": ["n", "s"], "other": 0}), [10, 20])
    X = pd.DataFrame({"other": 1, "site": list("ns" * 10)[:19]}, index=range(19, 0, -1))
    y = pd.Series(np.where(X["site"] == "n", 10, 20) + np.arange(1, 20), index=range(1, 20))
    row = pd.DataFrame({"site": ["s"], "other": [5]}, index=["z"])
    for rows in (row, row[["other", "site"]]):
        assert model.conformalize(X, y).predict_interval(rows).tolist() == [[2, 38]]


def test_a_column_vector_does_not_broadcast():
    X, y = np.arange(40.0)[:, None], np.random.default_rng(0).normal(size=40)

    def intervals(y):
        model = WeightedConformalRegressor(LinearRegression()).fit(X[:20], y[:20])
        return model.conformalize(X[20:], y[20:]).predict_interval(X)

    assert_array_equal(intervals(y[:, None]), intervals(y))


def test_diagnostics():
    model = WeightedConformalRegressor(constant(0), 0.25, np.ravel, prefit=True)
    found = model.conformalize([[7], [1], [1], [1]], [1, 2, 3, 4]).diagnose([[1], [4]])
    assert found.effective_sample_size == pytest.approx(100 / 52)
    assert found.largest_weight_share == pytest.approx(0.7)
    assert found.infinite_share == 0.5
    assert found.separability == (1.5 + 3) / 8


def shifted_normals(rng, n, mean):
    x = rng.normal(mean, 1, (n, 1))
    return x, x[:, 0] + np.exp(x[:, 0] / 2) * rng.normal(size=n)


@pytest.mark.parametrize(
    "score",
    [
        None,
        NormalizedResidual(DecisionTreeRegressor(max_depth=1)),
        QuantileScore(*(QuantileRegressor(quantile=q, alpha=0) for q in (0.1, 0.9))),
    ],
)
@pytest.mark.parametrize("ratio", [lambda X: np.exp(X[:, 0]), ClassifierRatio()])
def test_every_score_covers_under_shift(score, ratio):
    rng = np.random.default_rng(0)
    model = WeightedConformalRegressor(LinearRegression(), 0.2, ratio, conformity_score=score)
    X, y = shifted_normals(rng, 40_000, 1)
    model.fit(*shifted_normals(rng, 300, 0)).conformalize(*shifted_normals(rng, 40_000, 0), X)
    # The effective sample size is 40,000 / e, so the standard error is 0.004.
    assert performance(model.predict_interval(X), y)["coverage"] == pytest.approx(0.8, abs=0.016)


@pytest.mark.parametrize(
    ("options", "y", "message"),
    [
        ({}, [1, nan], "y must not hold NaN"),
        ({}, [1], "y has 1 values for 2 rows"),
        ({"alpha": 90}, [1, 2], "alpha"),
        ({"density_ratio": lambda X: [1, -1]}, [1, 2], "density_ratio must not be negative"),
        ({"density_ratio": lambda X: [1]}, [1, 2], "density_ratio has 1 values"),
        ({"density_ratio": [1, 1]}, [1, 2], "density_ratio must be"),
        ({"density_ratio": ClassifierRatio()}, [1, 2], "X_target"),
        ({"conformity_score": "absolute"}, [1, 2], "conformity_score"),
    ],
)
def test_bad_input_names_the_cause(options, y, message):
    with pytest.raises(ValueError, match=message):
        WeightedConformalRegressor(constant(0), prefit=True, **options).conformalize([[0], [0]], y)


def test_a_failed_calibration_keeps_the_last_and_a_refit_drops_it():
    model = WeightedConformalRegressor(DummyRegressor()).fit([[0]], [0])
    model.conformalize([[0]] * 9, range(1, 10))
    with pytest.raises(ValueError, match="NaN"):
        model.conformalize([[0]], [nan])
    assert model.predict_interval([[0]]).tolist() == [[-9, 9]]
    with pytest.raises(ValueError, match="conformalize first"):
        model.fit([[0]], [5]).predict_interval([[0]])
