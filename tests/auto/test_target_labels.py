"""A few labelled target rows, where Y given X has changed."""

from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
from own import rows

from conformal_shift import AutoConformalClassifier, AutoConformalRegressor
from conformal_shift._auto.corrections import RidgeCorrection
from conformal_shift._core.full_linear import LinearFit
from conformal_shift.metrics import coverage

QUICK = {"model": "linear", "ratio": "none"}


def pair(table):
    return table.drop(columns="y"), table["y"]


def changed(count, seed=0):
    table = rows(count, 0.5, seed)
    return table.assign(y=table["y"] + 3 + 2 * table["x"])


@pytest.mark.parametrize("columns", [2, 30])
def test_all_rows_at_once_are_full_conformal_ridge(columns):
    rng = np.random.default_rng(columns)
    X, y, offsets = rng.normal(size=(25, columns)) / 8, rng.normal(size=25), rng.normal(size=25) / 4
    fit = LinearFit(X[:19], y[:19], 1.0, intercept=False)
    exact = [fit.conformal_set(x, np.ones(19), 1.0, Fraction(1, 5))[0] for x in X[19:]]
    np.testing.assert_allclose(fit.hulls(X[19:], 0.2, np.zeros(19), np.zeros(6)), exact)

    def accepted(candidate):
        A, b = X[:20], np.append(y[:19], candidate)
        scores = np.abs(b - A @ np.linalg.solve(A.T @ A + np.eye(columns), A.T @ b) + offsets[:20])
        return (scores >= scores[-1]).sum() > 4

    ((low, high),) = fit.hulls(X[19:20], 0.2, offsets[:19], offsets[19:20])
    ends = low - 1e-6, low + 1e-6, high - 1e-6, high + 1e-6
    assert [*map(accepted, ends)] == [False, True, True, False]


def test_fifty_labels_give_the_level_whatever_has_changed():
    X, y = pair(changed(400))
    fit = AutoConformalRegressor(**QUICK).fit(*pair(rows(400))).fit_
    sample, found = fit.sample(X), []
    for seed in range(150):  # the source's models stay, and the labelled target rows are redrawn
        order = np.random.default_rng(seed).permutation(400)
        X, Z, t = sample.X[order], sample.Z[order, :-1], y.to_numpy()[order]
        ridge = RidgeCorrection(X, Z, t[:50], fit.design.categorical, fit.predictor.reach)
        found.append(coverage(t[50:], ridge.intervals(X[50:], Z[50:], 0.1)))
    assert np.mean(found) == pytest.approx(46 / 51, abs=4 * np.std(found) / np.sqrt(150))


def test_a_change_is_found_and_corrected():
    X, y = pair(changed(1000))
    model = AutoConformalRegressor(**QUICK).fit(*pair(rows(400)), X)
    assert model.diagnose(X, y=y).coverage < 0.5
    found = model.fit(*pair(rows(400)), X, pair(changed(150))).diagnose(X)
    assert (found.verdict, model.change_p_value_ < 1e-6) == ("good", True)
    assert coverage(y, model.predict_interval(X)) > 0.83
    assert np.abs(model.predict(X) - y).mean() < 2  # uncorrected, about 4
    assert model.fit(*pair(rows(400)), None, pair(rows(150, seed=1))).change_p_value_ > 0.01


def test_classes_are_corrected_too():
    def table(count, names):
        x = np.random.default_rng(count).normal(size=count)
        return pd.DataFrame({"x": x}), np.array(names)[np.digitize(x, [-0.5, 0.5])]

    X, y = table(1000, ["bee", "wasp", "ant"])
    few = table(200, ["bee", "wasp", "ant"])
    model = AutoConformalClassifier(**QUICK).fit(*table(300, ["ant", "bee", "bee"]), X, few)
    found = model.diagnose(X, y=y)
    assert found.coverage > 0.83
    assert found.table()["set_size"].mean() < 2
    assert model.change_p_value_ < 1e-6


@pytest.mark.parametrize(
    ("few", "message"),
    [
        (changed(18), "there are 18, and 19 are needed"),
        (pd.concat([changed(10)] * 3), "10 independent"),
    ],
)
def test_too_few_labels_are_refused_with_the_number_needed(few, message):
    with pytest.raises(ValueError, match=message):
        AutoConformalRegressor(0.05, **QUICK).fit(*pair(rows(100)), None, pair(few))


def test_labels_that_are_no_fresh_sample_of_the_target_get_a_warning():
    source, X = rows(300), pair(changed(300))[0]
    for few, words in [(source[:100], "in the labelled table too"), (rows(100, 2), "at random")]:
        found = AutoConformalRegressor(**QUICK).fit(*pair(source), X, pair(few)).diagnose(X)
        assert found.verdict in ("doubtful", "bad")
        assert words in " ".join(found.warnings)
