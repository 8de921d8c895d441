"""What users of scikit-learn expect of an estimator."""

import warnings

import numpy as np
import pandas as pd
import pytest
from models import Column
from numpy.testing import assert_allclose, assert_array_equal
from sklearn import config_context
from sklearn.dummy import DummyClassifier, DummyRegressor
from sklearn.frozen import FrozenEstimator
from sklearn.linear_model import LinearRegression, LogisticRegression, Ridge
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, StandardScaler
from sklearn.tree import ExtraTreeRegressor

import conformal_shift as cs
from conformal_shift import online

rng = np.random.default_rng(0)
X = rng.normal(size=(400, 2))
Y = X.sum(axis=1) + rng.normal(size=400)
CLASS = (Y > 0).astype(int)
SPLIT = [
    (cs.WeightedConformalRegressor(LinearRegression()), Y),
    (cs.PACRegressor(LinearRegression()), Y),
    (cs.WeightedConformalClassifier(LogisticRegression()), CLASS),
    (cs.LabelShiftConformalClassifier(LogisticRegression(), random_state=0), CLASS),
    (cs.PACClassifier(LogisticRegression()), CLASS),
]
every_split_estimator = pytest.mark.parametrize(("model", "y"), SPLIT)


@pytest.mark.parametrize(
    "score",
    [
        None,
        cs.NormalizedResidual(Column(1), prefit=True),
        cs.QuantileScore(Column(0), Column(0), prefit=True),
    ],
)
def test_an_outcome_on_the_threshold_is_inside(score):
    model = cs.WeightedConformalRegressor(Column(0), 0.5, prefit=True, conformity_score=score)
    draws = np.random.default_rng(0).normal(size=(300, 3)) * [1, 1, 100]
    for centre, spread, y in [*draws.round(1), *draws[:, ::-1].round(2)]:
        row = [[centre, abs(spread) + 0.1]]
        ((lower, upper),) = model.conformalize(row, [y]).predict_interval(row)
        assert lower <= y <= upper
        assert min(y - lower, upper - y) < 1e-12


@pytest.mark.parametrize("y", np.arange(1, 12) / 10)
def test_full_conformal_holds_a_tied_outcome(y):
    outcomes = [y] * 10 + [0.23] * 30
    model = cs.FullConformalRegressor(LinearRegression()).fit(np.zeros((40, 1)), outcomes)
    assert model.diagnose([[0], [0]], y=[y, 0.23]).coverage == 1


@every_split_estimator
def test_calibrating_on_training_rows_warns(model, y):
    for table in (X, pd.DataFrame(X).add_prefix("x")):
        model.fit(table[:200], y[:200])
        with pytest.warns(UserWarning, match="100 of the 300 calibration rows"):
            model.conformalize(table[100:], y[100:])
    assert (model.n_features_in_, model.feature_names_in_.tolist()) == (2, ["x0", "x1"])


def test_rows_that_recur_by_chance_do_not_warn():
    model, rows = cs.WeightedConformalClassifier(DummyClassifier()), X.round()
    with warnings.catch_warnings(action="error"):
        model.fit(rows[:200], CLASS[:200]).conformalize(rows[200:], CLASS[200:])


@every_split_estimator
def test_unused_target_rows_warn(model, y):
    with pytest.warns(UserWarning, match="X_target is not used"):
        model.fit(X[:200], y[:200]).conformalize(X[200:], y[200:], X)


@pytest.mark.parametrize(
    ("model", "y"),
    [
        *SPLIT,
        (cs.FullConformalRegressor(LinearRegression()), Y),
        (online.AdaptiveConformalRegressor(LinearRegression(), refit_every=400), Y),
        (online.AdaptiveConformalClassifier(LogisticRegression(), [0, 1], refit_every=400), CLASS),
    ],
)
def test_every_estimator_finds_rows_outside_and_wrong_answers(model, y):
    (getattr(model, "fit", None) or model.run)(X[:200], y[:200])
    if hasattr(model, "conformalize"):
        model.conformalize(X[200:], y[200:])
    found = model.diagnose(X[200:])
    assert (found.verdict, found.outside_share, found.warnings) == ("unverified", 0, ())
    found = model.diagnose(np.vstack([X[200:230], X[:45] + 20, X[:45] - 20]))
    assert (found.verdict, found.outside_share) == ("bad", 0.75)
    found = model.diagnose(X[200:], y=y[200:] + 50)
    assert (found.verdict, found.coverage) == ("bad", 0)


def test_of_several_levels_the_strictest_is_diagnosed():
    model = cs.WeightedConformalRegressor(Column(0), [0.2, 0.01], prefit=True)
    assert model.conformalize(X[:50], Y[:50]).diagnose(X).infinite_share == 1
    assert model.diagnose(X, alpha=[0.2, 0.1]).infinite_share == 0


def test_a_prefitted_model_needs_only_predict():
    class Native:
        def predict(self, X):
            return np.sum(X, axis=1)

    score = cs.NormalizedResidual(DummyRegressor())
    model = cs.WeightedConformalRegressor(Native(), prefit=True, conformity_score=score).fit(X, Y)
    assert model.conformity_score_.spread_.constant_.item() == np.abs(Y - X.sum(axis=1)).mean()
    stream = online.AdaptiveConformalRegressor(FrozenEstimator(Native()), start=30)
    stream.run(X[:40], Y[:40])
    assert stream.predict_interval([[1, 2]]).mean() == pytest.approx(3)


@pytest.mark.parametrize("piped", [False, True])
def test_rows_of_weight_zero_reach_no_model(piped):
    def fitted(rows, y, **weights):
        part = make_pipeline(FunctionTransformer(), Ridge()) if piped else Ridge()
        score = cs.QuantileScore(part, part)
        model = cs.WeightedConformalRegressor(part, conformity_score=score).fit(rows, y, **weights)
        return model.conformalize(X[200:], Y[200:]).predict_interval(X)

    spoiled, w = Y[:200] + np.repeat([0, 1000], 100), np.repeat([1, 0], 100)
    name = "ridge__sample_weight" if piped else "sample_weight"
    assert_allclose(fitted(X[:200], spoiled, **{name: w}), fitted(X[:100], Y[:100]))


@pytest.mark.parametrize(("asked", "mean"), [(True, 1), (False, 5)])
def test_sample_weights_are_routed(asked, mean):
    with config_context(enable_metadata_routing=True):
        model = cs.WeightedConformalRegressor(DummyRegressor().set_fit_request(sample_weight=asked))
        pipeline = make_pipeline(StandardScaler().set_fit_request(sample_weight=False), model)
        assert pipeline.fit(X[:2], [1, 9], sample_weight=[1, 0]).predict(X[:1]) == mean


def test_random_state_fixes_every_draw():
    def intervals(seed):
        score, ratio = cs.NormalizedResidual(ExtraTreeRegressor()), cs.ClassifierRatio(cv=2)
        model = cs.WeightedConformalRegressor(ExtraTreeRegressor(), 0.1, ratio, False, score, seed)
        return model.fit(X[:200], Y[:200]).conformalize(X[200:], Y[200:], X + 1).predict_interval(X)

    assert_array_equal(intervals(1), intervals(1))
    assert (intervals(1) != intervals(2)).any()
    assert online.MVP(random_state=3).seed == online.MVP(seed=3).seed
    assert online.AdaptiveConformalClassifier(DummyClassifier(), [0, 1], random_state=3).seed == 3
