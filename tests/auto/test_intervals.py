"""What the Auto estimators compute, and their verdicts."""

import json

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal
from own import rows

from conformal_shift import AutoConformalClassifier, AutoConformalRegressor

QUICK = {"model": "linear", "ratio": "logistic"}


def fitted(labelled, target, **options):
    kind = AutoConformalRegressor if labelled["y"].dtype.kind in "if" else AutoConformalClassifier
    return kind(**options).fit(labelled.drop(columns="y"), labelled["y"], target)


def run(labelled, target, **options):
    found = fitted(labelled, target, **options).diagnose(target, y=target.get("y"))
    return found.table(), found


def said(found):
    return " ".join(found.warnings)


def classes(count, shares=None):
    rng = np.random.default_rng(count)
    code = rng.choice(3, count, p=shares)
    x = rng.normal(np.array([0, 4, 5])[code], 1)
    return pd.DataFrame({"x": x, "y": np.array(["ant", "bee", "cat"])[code]})


def test_own_predictions_give_the_exact_interval():
    labelled = pd.DataFrame({"f": 100, "y": 100 + np.arange(1, 40)})
    written, _ = run(labelled, pd.DataFrame({"f": [100]}), prediction_column="f", ratio="none")
    assert written.to_numpy().tolist() == [[100, 64, 136, 1]]


def test_known_weights_give_the_exact_thresholds():
    labelled = pd.DataFrame({"f": 0, "w": [7, 1, 1, 1], "y": [1, 2, 3, 4]})
    target = pd.DataFrame({"f": 0, "w": [0, 1, 3, 4]})
    written, _ = run(labelled, target, prediction_column="f", weight_column="w", alpha=0.25)
    assert written["upper"].tolist() == [2, 3, 4, np.inf]


def test_a_pac_interval_has_the_binomial_rank():
    # Of 100 rows at alpha 0.1, at most 4 miss with chance 0.024, and at most 5 with chance 0.058.
    labelled, target = pd.DataFrame({"f": 0, "y": np.arange(1, 101)}), pd.DataFrame({"f": [0]})
    written, _ = run(labelled, target, prediction_column="f", ratio="none", delta=0.05)
    assert written["upper"].tolist() == [96]


@pytest.mark.parametrize("options", [{}, {"ratio": "forest"}, {"delta": 0.1}], ids=str)
def test_estimated_weights_restore_coverage(options):
    _, found = run(rows(4000), rows(3000, 0.8), model="linear", **options)
    assert found._evidence.plain_covered.mean() < 0.86
    assert found.coverage_of_finite > 0.9 - 3 * found._evidence.standard_error(3000)
    assert found._evidence.shifts[0].target.name == "x"
    assert found.verdict == "good"


def test_the_target_s_response_and_column_order_change_nothing():
    target = rows(100, 0.5)
    other = target[["site", "x"]]
    assert run(rows(200), target, **QUICK)[0].equals(run(rows(200), other, **QUICK)[0])


@pytest.mark.parametrize("model", ["linear", "trees", "boosting"])
def test_every_model_takes_categories_gaps_and_an_almost_empty_column(model):
    labelled, target = rows(300).assign(rare=np.nan), rows(60).assign(rare=np.nan)
    labelled.loc[0, "rare"] = 1
    labelled.loc[::7, "x"] = target.loc[::7, "x"] = np.nan
    written, _ = run(labelled, target, model=model, ratio="boosting")
    assert np.isfinite(written.to_numpy()).all()
    assert np.corrcoef(written["prediction"], target["y"])[0, 1] > 0.7


@pytest.mark.parametrize("change", [{"x": 30.0}, {"site": "west"}, {"x": np.nan}], ids=str)
def test_rows_outside_the_labelled_data_and_only_they_are_infinite(change):
    written, found = run(rows(300), pd.concat([rows(100), rows(30).assign(**change)]), **QUICK)
    assert_array_equal(np.isinf(written["upper"]), np.arange(130) >= 100)
    assert "30 of 130 target rows lie outside" in said(found)
    assert repr(*change) in said(found)


def test_one_stray_row_is_named_but_does_not_spoil_the_verdict():
    written, found = run(rows(1000), pd.concat([rows(199), rows(1).assign(x=30)]), **QUICK)
    assert np.flatnonzero(np.isinf(written["upper"])).tolist() == [199]
    assert "1 of 200 target rows lie outside" in said(found)
    assert found.verdict == "good"


def test_a_target_that_is_outside_only_jointly_is_not_trusted():
    labelled, target = rows(400), rows(200)
    _, found = run(labelled.assign(z=labelled["x"]), target.assign(z=-target["x"]), model="linear")
    assert found.verdict == "bad"
    assert found.infinite_share > 0.5


def test_an_identifier_is_named():
    labelled, target = rows(300).assign(id=range(300)), rows(100).assign(id=range(300, 400))
    assert "'id' gives away which table" in said(run(labelled, target, **QUICK)[1])


def test_a_changed_response_is_caught_if_the_target_has_it():
    target = rows(200)
    _, found = run(rows(400), target.assign(y=target["y"] + 3), **QUICK)
    assert found.verdict == "bad"
    assert "further below 90% than chance explains" in said(found)


def test_label_shift_finds_the_class_weights_and_restores_coverage():
    target = classes(3000, [0.05, 0.15, 0.8])
    model = fitted(classes(6000, [0.6, 0.3, 0.1]), target, shift="label", model="linear")
    written = (found := model.diagnose(target, y=target["y"])).table()
    assert model.calibrator_.class_weights_ == pytest.approx([0.05 / 0.6, 0.5, 8], abs=0.3, rel=0.2)
    held = [y in json.loads(names) for y, names in zip(target["y"], written["set"], strict=True)]
    assert found.coverage == np.mean(held) > 0.9 - 3 * found._evidence.standard_error(3000)
    assert found._evidence.plain_covered.mean() < 0.7


def test_sets_outside_the_labelled_data_hold_every_class():
    written, _ = run(classes(300), classes(30).assign(x=99), **QUICK)
    assert set(written["set"]) == {'["ant", "bee", "cat"]'}
