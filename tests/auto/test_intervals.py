"""What the Auto estimators compute, and their verdicts."""

import json
import pickle

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal
from own import rows

from conformal_shift import AutoConformalClassifier, AutoConformalRegressor
from conformal_shift._ratios.class_weights import share_errors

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
    _, found = run(rows(4000), rows(3000, 0.8), model="linear", score_type="absolute", **options)
    assert found._evidence.plain[0].mean() < 0.86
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
    assert "Weights were capped" in said(found)


def test_a_changed_response_is_caught_if_the_target_has_it():
    target = rows(200)
    _, found = run(rows(400), target.assign(y=target["y"] + 3), **QUICK)
    assert found.verdict == "bad"
    assert "further below 90% than chance explains" in said(found)


def test_label_shift_finds_the_class_weights_and_restores_coverage():
    target = classes(3000, [0.05, 0.15, 0.8])
    model = fitted(classes(6000, [0.6, 0.3, 0.1]), target, shift="label", model="linear")
    written = (found := model.diagnose(target, y=target["y"])).table()
    assert model.class_weights_ == pytest.approx([0.05 / 0.6, 0.5, 8], abs=0.3, rel=0.2)
    held = [y in json.loads(names) for y, names in zip(target["y"], written["set"], strict=True)]
    assert found.coverage == np.mean(held) > 0.9 - 3 * found._evidence.standard_error(3000)
    assert found._evidence.plain[0].mean() < 0.7


def test_sets_outside_the_labelled_data_hold_every_class():
    written, _ = run(classes(300), classes(30).assign(x=99), **QUICK)
    assert set(written["set"]) == {'["ant", "bee", "cat"]'}


@pytest.mark.parametrize(
    ("labelled", "target", "verdict"),
    [
        (range(300), range(9000, 9100), "unverified"),
        (2019, 2020, "doubtful"),
        ("old", "new", "doubtful"),
    ],
)
def test_a_column_without_bearing_costs_no_interval(labelled, target, verdict):
    new = rows(100).drop(columns="y")
    written, found = run(rows(300).assign(batch=labelled), new.assign(batch=target), **QUICK)
    assert (found.verdict, found.infinite_share) == (verdict, 0)
    assert "left out of the weights, and cost no row its answer: 'batch'" in said(found)
    assert np.abs(written["prediction"] - run(rows(300), new, **QUICK)[0]["prediction"]).max() < 1


def test_the_chance_extremes_of_a_wide_table_are_not_outside():
    table = pd.DataFrame(np.random.default_rng(0).standard_t(5, (400, 500))).add_prefix("g")
    table = table.assign(y=table["g0"])
    _, found = run(table[:200], table[200:], prediction_column="g1", ratio="none")
    assert found.infinite_share < 0.05


def prices(count):
    rng = np.random.default_rng(count)
    area = rng.lognormal(0, 0.8, count)
    return pd.DataFrame({"area": area, "y": area * rng.gamma(3, size=count)})


def test_lengths_follow_the_row_and_levels_nest():
    target = prices(2000)
    model = fitted(prices(1500), target, alpha=[0.5, 0.2, 0.05], ratio="none", model="linear")
    intervals = model.predict_interval(target)
    assert model.choices_["log_scale"]
    assert (np.diff(intervals[:, 0]) <= 0).all()
    assert (np.diff(intervals[:, 1]) >= 0).all()
    assert intervals.min() >= 0
    by_fifth = model.diagnose(target, alpha=0.2, y=target["y"]).by(target["area"])
    assert by_fifth["coverage"].tolist() == pytest.approx([0.8] * 5, abs=0.08)
    assert by_fifth["median_size"].iloc[-1] > 4 * by_fifth["median_size"].iloc[0]


@pytest.mark.parametrize(
    ("limits", "least"), [((None, None), 0), ((-1, 500), -1), ((-np.inf, None), None)]
)
def test_the_absolute_score_has_one_length_within_the_limits(limits, least):
    options = {"score_type": "absolute", "ratio": "none", "model": "linear", "limits": limits}
    ends = fitted(prices(300), None, **options).predict_interval(prices(100))
    assert ends.min() == least if least is not None else np.ptp(np.diff(ends)) < 1e-9
    with pytest.raises(ValueError, match="beyond the limits"):
        fitted(prices(300), None, limits=(None, 1))


def test_class_shares_that_cannot_be_estimated_are_not_used():
    labelled, target = classes(1500, [0.9, 0.05, 0.05]), classes(600, [0.1, 0.1, 0.8])
    noise = [
        t.assign(x=np.random.default_rng(len(t)).normal(size=len(t))) for t in (labelled, target)
    ]
    _, found = run(*noise, shift="label", model="linear")
    assert "shares cannot be estimated" in said(found)
    assert found.coverage > 0.8


def test_a_model_that_is_steadily_wrong_gives_no_shares():
    labels = np.arange(1000) % 2
    right = np.array([[0.51, 0.49], [0.49, 0.51]])[labels]
    assert share_errors(right, labels, right, np.ones(2)).max() < 0.05
    assert np.isinf(share_errors(1 - right, labels, right, np.ones(2))).all()


def test_a_class_that_only_the_target_has_is_named():
    _, found = run(classes(300, [0.5, 0.5, 0]), classes(90), **QUICK)
    assert found.verdict == "bad"
    assert "Only the target has the class 'cat'" in said(found)


@pytest.mark.parametrize("count", [9, 18, 25])
@pytest.mark.parametrize("score", ["auto", "quantile"])
def test_a_tiny_table_gets_finite_intervals_and_no_trust(count, score):
    _, found = run(rows(count), rows(count), score_type=score)
    assert found.infinite_share == 0
    assert found.verdict in ("doubtful", "bad")


def test_a_fitted_estimator_pickles_and_answers_each_row_alone():
    target = rows(60, 0.5)
    model = fitted(rows(200), target)
    again = pickle.loads(pickle.dumps(model)).predict_interval(target[7:8])
    assert again[0] == pytest.approx(model.predict_interval(target)[7])
