"""An arm: a conformal method, the sample that it predicts, and what it takes from the trial."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from copy import deepcopy
from dataclasses import KW_ONLY, dataclass, field, replace
from functools import cached_property
from math import floor
from operator import attrgetter
from typing import Any, Literal

import numpy as np

from conformal_shift._core.checks import Floats
from conformal_shift._core.intervals import performance
from conformal_shift._core.weights import effective_sample_size
from conformal_shift._estimators.regressor import WeightedConformalRegressor
from conformal_shift.experiment._design import PAPER_DESIGN
from conformal_shift.experiment._least_squares import LeastSquares
from conformal_shift.experiment._trial import Rows, Sample, Trial, halves

Estimated = Mapping[str, Mapping[Any, Floats]]  # by kind of weights, and then by sample


@dataclass(frozen=True)
class Arm:
    """One method in the experiment.

    Each trial halves its training rows at random and copies the method. It calls `fit(X, y)` with
    one half, `conformalize(X, y, X_target=X_new)` with the other, and `predict_interval(X_new)`,
    all on arrays. If the copy has an `alpha`, that becomes the run's. Any `random_state` among its
    scikit-learn parameters that is None is seeded from the trial.

    Args:
        sample: The rows to predict: "test", or the tilted "shift".
        method: Any object with those three methods. By default the paper's:
            `WeightedConformalRegressor` around least squares.
        weights: Take the method's `density_ratio` from the trial: "oracle" for the true ratio, or
            "logistic" or "forest" for the paper's estimates, which use all training rows.
        halving: Arms with the same `halving` share their halves. It defaults to the arm's name.
        thinned: Keep only as many calibration rows as the true weights' effective sample size.

    Examples:
        >>> from sklearn.linear_model import Ridge
        >>> Arm("shift", WeightedConformalRegressor(Ridge()), weights="logistic").sample
        'shift'
    """

    sample: Sample
    method: Any = field(
        default_factory=lambda: WeightedConformalRegressor(LeastSquares(), random_state=0)
    )
    _: KW_ONLY
    weights: Literal["oracle", "logistic", "forest"] | None = None
    halving: str | None = None
    thinned: bool = False

    def __post_init__(self) -> None:
        if self.sample not in ("test", "shift"):
            raise ValueError(f"sample must be 'test' or 'shift', not {self.sample!r}")
        if self.weights not in (None, "oracle", "logistic", "forest"):
            raise ValueError(f"weights must be oracle, logistic or forest, not {self.weights!r}")
        for verb in ("fit", "conformalize", "predict_interval"):
            if not hasattr(self.method, verb):
                raise ValueError(f"method must have {verb}, which {self.method!r} lacks")
        if self.weights and getattr(self.method, "density_ratio", "absent") is not None:
            raise ValueError("weights needs a method with a density_ratio that is None")

    @cached_property
    def _unseeded(self) -> list[str]:
        params = self.method.get_params() if hasattr(self.method, "set_params") else {}
        return [key for key in params if key.endswith("random_state") and params[key] is None]


PAPER_ARMS = {name: Arm(**design) for name, design in PAPER_DESIGN.items()}
"""The paper's eight arms, by name."""


def run_arms(
    trial: Trial, arms: Mapping[str, Arm], alpha: float, estimated: Estimated
) -> list[dict[str, Any]]:
    """For each arm, its coverage, median length and share of infinite intervals in this trial."""
    results = []
    for name, arm in arms.items():
        with naming(name, trial):
            ends = intervals(*conformalized(trial, name, arm, alpha, estimated))
        results.append({"arm": name, **performance(ends, trial.y[trial.rows(arm.sample)])})
    return results


def on_one_halving(arms: Mapping[str, Arm]) -> dict[str, Arm]:
    return {name: replace(arm, halving="shared") for name, arm in arms.items()}


@contextmanager
def naming(name: str, trial: Trial) -> Iterator[None]:
    """The arm and the trial, in any error."""
    try:
        yield
    except Exception as error:
        place = f"arm {name!r} failed in trial {trial.streams.trial}"
        raise RuntimeError(f"{place}: {type(error).__name__}: {error}") from error


def conformalized(
    trial: Trial, name: str, arm: Arm, alpha: float, estimated: Estimated
) -> tuple[WeightedConformalRegressor, Floats]:
    """The arm's method, ready to predict, and the rows of its sample."""
    w = weights_of(trial, arm, estimated)
    fit, calibration = fit_and_calibration(trial, name, arm)
    parts = trial.train[fit], trial.train[calibration], trial.rows(arm.sample)
    X_fit, X_calibration, X_new = (trial.X.take(rows, axis=0) for rows in parts)
    method, y, n = fresh_method(trial, name, arm, alpha), trial.y[trial.train], len(trial.train)
    # The regressor would warn of target rows that it has no use for.
    unused = isinstance(method, WeightedConformalRegressor) and method.density_ratio is None
    if w is not None:
        method.density_ratio = attrgetter("weights")
        X_calibration, X_new = carrying(X_calibration, w[calibration]), carrying(X_new, w[n:])
    method.fit(X_fit, y[fit])
    method.conformalize(X_calibration, y[calibration], X_target=None if unused else X_new)
    return method, X_new


def intervals(method: WeightedConformalRegressor, X_new: Floats) -> Floats:
    ends = np.asarray(method.predict_interval(X_new), dtype=float)
    if ends.shape != (len(X_new), 2):
        raise ValueError(f"predict_interval gave the shape {ends.shape}, not ({len(X_new)}, 2)")
    return ends


def weights_of(trial: Trial, arm: Arm, estimated: Estimated) -> Floats | None:
    """Of the training rows, and then of the sample's."""
    if arm.weights == "oracle":
        return trial.w[np.concatenate([trial.train, trial.rows(arm.sample)])]
    return estimated[arm.weights][arm.sample] if arm.weights else None


def fit_and_calibration(trial: Trial, name: str, arm: Arm) -> tuple[Rows, Rows]:
    """Positions among the training rows."""
    fit, calibration = halves(np.arange(len(trial.train)), trial.streams(arm.halving or name))
    if arm.thinned:
        size = floor(effective_sample_size(trial.w[trial.train[calibration]]))
        calibration = trial.streams(name).choice(calibration, size, replace=False)
    return fit, calibration


def fresh_method(trial: Trial, name: str, arm: Arm, alpha: float) -> WeightedConformalRegressor:
    """A copy for this trial. Any other method stands in for the regressor, by the same verbs."""
    method = deepcopy(arm.method)  # a clone would lose its prefitted parts
    if hasattr(method, "alpha"):
        method.alpha = alpha
    for key in arm._unseeded:
        method.set_params(**{key: trial.streams.integer(f"{name} {key}")})
    return method


class WeightedRows(np.ndarray):
    """Rows that carry their weights. A forest's are no function of x: copies of a row differ."""

    weights: Floats


def carrying(X: Floats, weights: Floats) -> WeightedRows:
    rows = X.view(WeightedRows)
    rows.weights = weights
    return rows
