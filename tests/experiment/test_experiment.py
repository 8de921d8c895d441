from dataclasses import replace
from typing import ClassVar

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.linear_model import LinearRegression
from sklearn.tree import ExtraTreeRegressor

from conformal_shift import ClassifierRatio, WeightedConformalRegressor
from conformal_shift.experiment import PAPER_ARMS, Arm, draw_trial, run_trials
from conformal_shift.metrics import coverage

pytestmark = pytest.mark.filterwarnings("error")
rng = np.random.default_rng(0)
X = pd.DataFrame({"a": rng.normal(size=400), "b": rng.normal(size=400)})
OWN = {"X": X, "y": rng.normal(X["b"], np.exp(X["a"])), "tilt": {"a": 1}}


class Spy:
    """No estimator of scikit-learn's, and its methods return nothing."""

    seen: ClassVar[list] = []

    def fit(self, X, y):
        assert not vars(self), "a trial was given a used method"
        self.fitted = X, y

    def conformalize(self, X, y, X_target):
        self.seen.append((self.fitted, (X, y), X_target))

    def predict_interval(self, X):
        return [[120, 130]] * len(X)


def test_any_object_with_the_three_methods_is_given_the_trials_rows():
    Spy.seen.clear()
    row = run_trials({"spy": Arm("shift", Spy())}, trials=3, seed=5).iloc[-1]
    (fit, calibration, target), trial = Spy.seen[-1], draw_trial(3, seed=5)
    assert_array_equal(target, trial.X[trial.shift])
    assert sorted([*fit[1], *calibration[1]]) == sorted(trial.y[trial.train])
    assert row["coverage"] == pd.Series(trial.y[trial.shift]).between(120, 130).mean()
    assert (row["trial"], row["median_length"], row["infinite_share"]) == (3, 10, 0)


def test_a_paper_arm_can_be_redone_by_hand_with_public_names():
    Spy.seen.clear()
    arms = {"shift_oracle": PAPER_ARMS["shift_oracle"]}
    row = run_trials(arms | {"spy": Arm("shift", Spy(), halving="shift_oracle")}, 1, 0, 0.2).iloc[0]
    (fit, calibration, target), trial = Spy.seen[0], draw_trial(1)
    model = WeightedConformalRegressor(LinearRegression(), 0.2, trial.true_ratio)
    intervals = model.fit(*fit).conformalize(*calibration).predict_interval(target)
    assert row["coverage"] == coverage(trial.y[trial.shift], intervals)
    assert row["median_length"] == pytest.approx(np.median(np.diff(intervals)))


def test_the_true_ratio_is_the_papers_tilt():
    trial = draw_trial(17)
    ratio = np.exp(trial.X[:, 4] - trial.X[:, 0])
    assert_allclose(trial.w, ratio / ratio.max())
    assert_allclose(trial.true_ratio(trial.X[:9]), trial.w[:9])
    assert sorted([*trial.train, *trial.test]) == list(range(1503))


def test_a_random_method_is_seeded_and_changes_no_other_arm():
    method = WeightedConformalRegressor(ExtraTreeRegressor(), density_ratio=ClassifierRatio())
    mine, theirs = {"mine": Arm("shift", method)}, {"small": PAPER_ARMS["no_shift_small"]}
    both = run_trials(theirs | mine, trials=3)
    for arms in (mine, theirs):
        alone = run_trials(arms, trials=3)
        assert both[both["arm"].isin(arms)].reset_index(drop=True).equals(alone)
    assert method.estimator.random_state is None


def test_an_own_table_is_tilted_as_asked():
    arms = {name: PAPER_ARMS[name] for name in ("shift_unweighted", "shift_oracle")}
    table = run_trials(arms, trials=60, **OWN)
    means = table.groupby("arm")["coverage"].mean()
    assert means["shift_unweighted"] < 0.8 < 0.88 < means["shift_oracle"]
    as_arrays = run_trials(arms, trials=2, X=X.to_numpy(), y=OWN["y"], tilt={0: 1})
    assert as_arrays.equals(table[:4])


@pytest.mark.parametrize(
    ("answer", "cause"), [(lambda X: 1 / 0, "ZeroDivisionError"), (np.ravel, ".*gave the shape")]
)
def test_an_error_names_the_arm_and_the_trial(answer, cause):
    class Failing(Spy):
        def predict_interval(self, X):
            return answer(X) if len(self.seen) == 2 else super().predict_interval(X)

    Spy.seen.clear()
    with pytest.raises(RuntimeError, match=f"arm 'mine' failed in trial 2: {cause}"):
        run_trials({"mine": Arm("test", Failing())}, trials=3)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: Arm("train"), "sample must be"),
        (lambda: Arm("shift", LinearRegression()), "must have conformalize"),
        (lambda: Arm("shift", Spy(), weights="oracle"), "density_ratio"),
        (lambda: replace(PAPER_ARMS["shift_oracle"], weights="true"), "weights must be"),
        (lambda: run_trials({"mine": Spy()}), "names to Arms"),
        (lambda: run_trials(PAPER_ARMS, trials=0), "trials must be"),
        (lambda: draw_trial(0), "number must be"),
        (lambda: draw_trial(1, X=X, y=OWN["y"]), "tilt as"),
        (lambda: draw_trial(1, **OWN | {"tilt": {"c": 1}}), "tilt names 'c'"),
        (lambda: draw_trial(1, **OWN | {"tilt": {"a": 1e6}}), "so strong"),
        (lambda: draw_trial(1, **OWN | {"X": X.assign(c="text")}), "column 'c' of X"),
        (lambda: draw_trial(1, **OWN | {"y": X["b"]}), "holds the response"),
        (lambda: draw_trial(1, **OWN, transforms={"a": "log"}), "cannot apply log"),
    ],
)
def test_bad_arguments_are_named(call, message):
    with pytest.raises(ValueError, match=message):
        call()
