"""Own arms, paired differences, one trial in full, and the figures of any set of arms."""

import sys

import numpy as np
import pandas as pd
import pytest
import yaml
from numpy.testing import assert_allclose
from running import ROOT

from conformal_shift._core.threshold import plain_threshold
from conformal_shift._replication.airfoil import figures
from conformal_shift._replication.airfoil.differences import differences
from conformal_shift._replication.airfoil.in_full import in_full
from conformal_shift._replication.airfoil.own_arms import own_arms
from conformal_shift._replication.airfoil.settings import TiltSettings
from conformal_shift._replication.airfoil.sweep_figures import against
from conformal_shift._replication.airfoil.sweep_settings import SweepSettings
from conformal_shift._replication.common.summary import summarise
from conformal_shift._replication.pipeline.code import with_neighbours
from conformal_shift._replication.pipeline.config import Config
from conformal_shift.experiment import PAPER_ARMS, Arm, draw_trial, run_trials


@pytest.fixture
def arms_file(tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "path", [*sys.path])

    def write(code):
        (tmp_path / "mine.py").write_text(f"from conformal_shift.experiment import *\n{code}")
        return tmp_path / "mine.py"

    return write


@pytest.mark.parametrize(
    ("code", "message"),
    [
        ("arms = {}", "must define ARMS"),
        ("ARMS = {'a': object()}", "must define ARMS"),
        ("ARMS = PAPER_ARMS", "no arm of your own"),
        ("ARMS = {'no_shift': Arm('test')}", "name of one of the paper's arms"),
        ("ARMS = {'=1+1': Arm('test')}", "starts with a letter"),
        ("1 / 0", "mine.py failed: ZeroDivisionError"),
    ],
)
def test_a_bad_file_of_arms_is_explained(arms_file, code, message):
    with pytest.raises(ValueError, match=message):
        own_arms(str(arms_file(code)))


def test_a_file_of_arms_may_repeat_the_papers_and_import_its_neighbours(arms_file):
    file = arms_file("from my_sample import SAMPLE\nARMS = PAPER_ARMS | {'a': Arm(SAMPLE)}")
    (neighbour := file.with_name("my_sample.py")).write_text("SAMPLE = 'test'")
    file.with_name("unrelated.py").touch()
    assert list(own_arms(str(file))) == ["a"]
    assert with_neighbours(file) == {file, neighbour}


def test_differences_pair_by_trial_and_count_the_finite_ones():
    values = {"coverage": [0.9, 0.5, 0.7, 0.8], "median_length": [1, 2, np.inf, 4]}
    trials = pd.DataFrame({"trial": [1, 2, 2, 1], "arm": [*"aabb"], **values, "infinite_share": 0})
    found = differences(trials, None).set_index("measure")
    assert (set(found["arm"]), set(found["baseline"])) == ({"b"}, {"a"})
    assert_allclose(found.loc["coverage", "difference":].tolist(), [0.05, 0.15, 2])
    assert found.loc["median_length", "difference":].tolist() == [3, np.inf, 1]
    with pytest.raises(ValueError, match="'c' is none of the arms: a, b"):
        differences(trials, "c")


def test_on_a_shared_halving_equal_arms_do_not_differ():
    twins = {"a": Arm("shift"), "b": Arm("shift")}
    assert differences(run_trials(twins, 5), "a")["difference"].any()
    assert not differences(run_trials(twins, 5, shared_halving=True), "a")["difference"].any()


def test_a_trial_in_full_can_be_checked_by_hand():
    arms, trial = {a: PAPER_ARMS[a] for a in ("shift_oracle", "no_shift_small")}, draw_trial(3)
    summary = run_trials(arms, 3).query("trial == 3").set_index("arm")
    for arm, rows in in_full(trial, arms, 0.1, {}).groupby("arm"):
        fit, calibration, test = (rows[rows["role"] == r] for r in ("fit", "calibration", "test"))
        design = np.column_stack([np.ones(len(trial.X)), trial.X])
        predicted = design @ np.linalg.lstsq(design[fit["row"]], fit["y"])[0]
        scores, weights = calibration["score"].to_numpy(), calibration["weight"].to_numpy()
        assert_allclose(scores, abs(calibration["y"] - predicted[calibration["row"]]), atol=1e-9)
        for row in test[:10].itertuples():
            q = plain_threshold(scores, 0.1, weights, row.weight)
            assert_allclose([row.lower, row.upper], predicted[row.row] + np.array([-q, q]))
        assert test["covered"].mean() == summary.loc[arm, "coverage"]


def test_figures_give_a_panel_to_any_arms_and_none_to_absent_ones():
    trials = run_trials({arm: Arm("shift") for arm in ["shift_unweighted", *"abcd"]}, 3)
    panels = figures.coverage(trials, 0.1, authors=True).axes
    assert [len(panel.collections) for panel in panels] == [1, 3, 1]
    assert [len(panel.patches) for panel in panels] == [1, 0, 0]  # the authors' outline
    cells = pd.concat([trials.assign(alpha=alpha, tilt_scale=1) for alpha in (0.1, 0.2)])
    swept = against(summarise(cells, ["alpha", "tilt_scale", "arm"]), "alpha", 1)
    assert [len(panel.containers) for panel in swept.axes] == [5, 5, 5]


def test_the_authors_outline_is_their_density():
    trials = pd.DataFrame({"arm": "shift_unweighted", "coverage": [0.5, 0.9]})
    heights, edges, _ = figures.coverage(trials, 0.1, authors=True).axes[0].patches[0].get_data()
    shares, middles = heights * np.diff(edges), (edges[1:] + edges[:-1]) / 2
    assert (shares.sum(), shares @ middles) == pytest.approx((1, 0.822), abs=5e-4)


def test_a_sweep_takes_one_value_or_a_list_in_any_order():
    sweep = SweepSettings.model_validate({"alpha": "0.2", "tilt_scale": [2, "0", 2.0]})
    assert (sweep.alpha, sweep.tilt_scale) == ([0.2], [0, 2])


def test_a_reports_commands_carry_the_settings_that_were_changed(tmp_path):
    defaults = yaml.safe_load((ROOT / "config/config.yaml").read_bytes())
    airfoil = defaults["airfoil"] | {"trials": "5000", "alpha": "0.2", "extra_arms": "x.py"}
    given = {"seed": "1", "download": "false", "mirror": None, "sweep": {"trials": 3}}
    config = Config(given | {"airfoil": airfoil}, str(tmp_path))
    config.section("airfoil", TiltSettings)
    config.section("sweep", SweepSettings)
    section = f'airfoil={{"alpha": 0.2, "extra_arms": "{config.path("x.py")}"}}'
    assert config.arguments(defaults, without=["sweep"]) == ["--config", "seed=1", section]
