from fractions import Fraction
from math import ceil, inf, nan

import numpy as np
import pandas as pd
import pytest
from sklearn.base import BaseEstimator
from sklearn.compose import make_column_transformer
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder
from sklearn.tree import ExtraTreeRegressor

from conformal_shift.online import AdaptiveConformalClassifier, AdaptiveConformalRegressor, load
from conformal_shift.online._state import to_state

X = np.random.default_rng(0).normal(size=(80, 2))
Y = X[:, 0] * np.linspace(1, 5, 80) + np.random.default_rng(1).normal(size=80)


class Mean(BaseEstimator):
    """Predicts the mean outcome, and refuses one above 1000."""

    def fit(self, X, y):
        if y.max() > 1000:
            raise RuntimeError("cannot fit")
        self.mean_ = y.mean()
        return self

    def predict(self, X):
        return np.full(len(X), self.mean_)


@pytest.mark.parametrize("every", [1, 7])
def test_it_is_algorithm_1(every):
    model = AdaptiveConformalRegressor(Mean(), 0.2, 0.05, start=12, refit_every=every, seed=5)
    assert model.run(X[:11], Y[:11]).tolist() == [inf] * 11
    level = Fraction(1, 5)
    for t in range(11, 80):
        if (t - 11) % every == 0:
            train, calibration = np.array_split(np.random.default_rng([5, t]).permutation(t), 2)
            centre = Y[train].mean()
            scores = [*sorted(np.abs(Y[calibration] - centre)), inf]
        q = scores[min(ceil((1 - level) * len(scores)), len(scores)) - 1]
        assert model.predict_interval(X[[t]])[0] == pytest.approx([centre - q, centre + q], 1e-13)
        model.update(X[[t]], Y[t])
        level += Fraction(1, 20) * (Fraction(1, 5) - bool(abs(Y[t] - centre) > q))
    assert (model.level, model.rounds) == (float(level), 69)


def test_a_level_of_one_gives_the_empty_interval():
    model = AdaptiveConformalRegressor(Mean(), start=5, initial_alpha=1)
    assert model.predict_interval(X[:1]).tolist() == [[-inf, inf]]
    model.run(X[:4], Y[:4])
    assert np.isnan(model.predict_interval(X[:1])).all()


def test_a_random_model_resumes_between_refits(tmp_path):
    whole, first = (
        AdaptiveConformalRegressor(ExtraTreeRegressor(), 0.3, start=10, refit_every=6)
        for _ in range(2)
    )
    first.run(X[:43], Y[:43])
    first.save(path := tmp_path / "state.json")
    with pytest.raises(ValueError, match="estimator"):
        load(path)
    resumed = load(path, ExtraTreeRegressor())
    assert resumed.run(X[43:], Y[43:]).tolist() == whole.run(X, Y)[43:].tolist()
    assert to_state(resumed) == to_state(whole)


def test_a_pipeline_picks_text_columns_by_name():
    encode = make_column_transformer((OneHotEncoder(), ["site"]))
    model = AdaptiveConformalRegressor(make_pipeline(encode, LinearRegression()), start=41)
    model.run(pd.DataFrame({"x": range(40), "site": ["n", "s"] * 20}), [10, 20] * 20)
    interval = model.predict_interval(pd.DataFrame({"site": ["s"], "x": [0]}))
    np.testing.assert_allclose(interval, [[20, 20]])


def test_bad_rows_and_failed_fits_leave_the_state_alone():
    model = AdaptiveConformalRegressor(Mean(), start=5)
    model.run(X[:20], Y[:20])
    before = to_state(model)
    for rows, y in [(X[:2], [0, nan]), (X[:2], [0]), ([[nan, 0]], [0]), ([[0, 0, 0]], [0])]:
        with pytest.raises(ValueError, match=r"^[Xy] "):
            model.run(rows, y)
    with pytest.raises(RuntimeError, match="cannot fit"):
        model.run(X[:20], np.full(20, 2000))
    assert to_state(model) == before


def test_a_classifier_misses_when_its_set_lacks_the_label():
    classes = ["cat", "bee", "ant"]
    labels = np.where(Y > 0, "ant", "cat")
    labels[:12], labels[60:] = "ant", "bee"  # one class at first, and a new one at the end
    model = AdaptiveConformalClassifier(LogisticRegression(), classes, 0.2, 0.2, start=10)
    misses = 0
    for t, label in enumerate(labels):
        misses += not model.predict_set(X[[t]])[0, classes.index(label)]
        model.update(X[[t]], label)
    assert model.misses == misses > 0
    assert abs(model.miss_rate - 0.2) <= model.bound < 0.1
    with pytest.raises(ValueError, match="dog"):
        model.update(X[:1], "dog")


@pytest.mark.parametrize("classes", [["ant"], ["ant", "ant"], ["ant", 1], [0, None]])
def test_bad_classes_are_refused(classes):
    with pytest.raises(ValueError, match="classes"):
        AdaptiveConformalClassifier(LogisticRegression(), classes)
