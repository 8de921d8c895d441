"""What `predict` computes, and its verdict."""

import json

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal
from own import rows

from conformal_shift._auto.assessment import assess
from conformal_shift._auto.options import Options
from conformal_shift._auto.problem import pose
from conformal_shift._auto.solution import solve
from conformal_shift._auto.verdict import judge
from conformal_shift._tables.reading import read_table
from conformal_shift._tables.table import Layout

QUICK = {"model": "linear", "ratio": "logistic"}


@pytest.fixture
def run(tmp_path):
    def table(frame):
        frame.to_csv(tmp_path / "rows.csv", index=False)
        return read_table(tmp_path / "rows.csv", Layout())

    def run(labelled, target, **options):
        asked = Options("y", **options)
        problem = pose(table(labelled), table(target), asked)
        found = assess(problem, solve(problem, asked), asked)
        return pd.DataFrame(found.solution.columns), found

    return run


def said(found):
    return " ".join(finding.text for finding in judge(found).findings)


def classes(count, shares=None):
    rng = np.random.default_rng(count)
    code = rng.choice(3, count, p=shares)
    x = rng.normal(np.array([0, 4, 5])[code], 1)
    return pd.DataFrame({"x": x, "y": np.array(["ant", "bee", "cat"])[code]})


def test_own_predictions_give_the_exact_interval(run):
    labelled = pd.DataFrame({"f": 100, "y": 100 + np.arange(1, 40)})
    written, _ = run(labelled, pd.DataFrame({"f": [100]}), predictions="f", ratio="none")
    assert written.to_numpy().tolist() == [[100, 64, 136, 1]]


def test_known_weights_give_the_exact_thresholds(run):
    labelled = pd.DataFrame({"f": 0, "w": [7, 1, 1, 1], "y": [1, 2, 3, 4]})
    target = pd.DataFrame({"f": 0, "w": [0, 1, 3, 4]})
    written, _ = run(labelled, target, predictions="f", weights="w", alpha=0.25)
    assert written["upper"].tolist() == [2, 3, 4, np.inf]


def test_a_pac_interval_has_the_binomial_rank(run):
    # Of 100 rows at alpha 0.1, at most 4 miss with chance 0.024, and at most 5 with chance 0.058.
    labelled, target = pd.DataFrame({"f": 0, "y": np.arange(1, 101)}), pd.DataFrame({"f": [0]})
    written, _ = run(labelled, target, predictions="f", ratio="none", delta=0.05)
    assert written["upper"].tolist() == [96]


@pytest.mark.parametrize("options", [{}, {"ratio": "forest"}, {"delta": 0.1}], ids=str)
def test_estimated_weights_restore_coverage(run, options):
    _, found = run(rows(4000), rows(3000, 0.8), model="linear", **options)
    assert found.unweighted_coverage.share < 0.86
    assert found.finite_coverage.share > 0.9 - 3 * found.standard_error(3000)
    assert found.shifts[0].feature.name == "x"
    assert judge(found).level == "good"


def test_the_target_s_response_and_column_order_change_nothing(run):
    target = rows(100, 0.5)
    other = target[["site", "x"]].rename(columns=str.upper)
    assert run(rows(200), target, **QUICK)[0].equals(run(rows(200), other, **QUICK)[0])


@pytest.mark.parametrize("model", ["linear", "trees", "boosting"])
def test_every_model_takes_categories_gaps_and_an_almost_empty_column(run, model):
    labelled, target = rows(300).assign(rare=np.nan), rows(60).assign(rare=np.nan)
    labelled.loc[0, "rare"] = 1
    labelled.loc[::7, "x"] = target.loc[::7, "x"] = np.nan
    written, _ = run(labelled, target, model=model, ratio="boosting")
    assert np.isfinite(written.to_numpy()).all()
    assert np.corrcoef(written["prediction"], target["y"])[0, 1] > 0.7


@pytest.mark.parametrize("change", [{"x": 30.0}, {"site": "west"}, {"x": np.nan}], ids=str)
def test_rows_outside_the_labelled_data_and_only_they_are_infinite(run, change):
    written, found = run(rows(300), pd.concat([rows(100), rows(30).assign(**change)]), **QUICK)
    assert_array_equal(np.isinf(written["upper"]), np.arange(130) >= 100)
    assert "30 of 130 target rows lie outside" in said(found)
    assert repr(*change) in said(found)


def test_one_stray_row_is_named_but_does_not_spoil_the_verdict(run):
    written, found = run(rows(1000), pd.concat([rows(199), rows(1).assign(x=30)]), **QUICK)
    assert np.flatnonzero(np.isinf(written["upper"])).tolist() == [199]
    assert "1 of 200 target rows lie outside" in said(found)
    assert judge(found).headline.startswith("But for a few rows, these intervals passed")


def test_a_target_that_is_outside_only_jointly_is_not_trusted(run):
    labelled, target = rows(400), rows(200)
    _, found = run(labelled.assign(z=labelled["x"]), target.assign(z=-target["x"]), model="linear")
    assert judge(found).level == "bad"
    assert found.solution.weighted.unbounded.mean() > 0.5


def test_an_identifier_is_named_and_can_be_excluded(run):
    labelled, target = rows(300).assign(id=range(300)), rows(100).assign(id=range(300, 400))
    assert "'id' gives away which file" in said(run(labelled, target, **QUICK)[1])
    excluded, _ = run(labelled, target, exclude=("ID",), **QUICK)
    assert excluded.equals(run(rows(300), rows(100), **QUICK)[0])


def test_a_changed_response_is_caught_if_the_target_has_it(run):
    target = rows(200)
    _, found = run(rows(400), target.assign(y=target["y"] + 3), **QUICK)
    assert judge(found).level == "bad"
    assert "further below 90% than chance explains" in said(found)


def test_label_shift_finds_the_class_weights_and_restores_coverage(run):
    target = classes(3000, [0.05, 0.15, 0.8])
    written, found = run(classes(6000, [0.6, 0.3, 0.1]), target, shift="label", model="linear")
    assert found.solution.class_weights == pytest.approx([0.05 / 0.6, 0.5, 8], abs=0.3, rel=0.2)
    held = [y in json.loads(names) for y, names in zip(target["y"], written["set"], strict=True)]
    assert found.coverage.share == np.mean(held) > 0.9 - 3 * found.standard_error(3000)
    assert found.unweighted_coverage.share < 0.7


def test_sets_outside_the_labelled_data_hold_every_class(run):
    written, _ = run(classes(300), classes(30).assign(x=99), **QUICK)
    assert set(written["set"]) == {'["ant", "bee", "cat"]'}
