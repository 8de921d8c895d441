"""Intervals for a table, with every choice made from the data."""

import warnings
from collections.abc import Sequence
from typing import Any

import numpy as np
from scipy.stats import ttest_ind
from sklearn.base import RegressorMixin

from conformal_shift._auto import bands
from conformal_shift._auto.base import AutoConformal, Described, weight
from conformal_shift._auto.corrections import RidgeCorrection
from conformal_shift._auto.fitting import Sample
from conformal_shift._auto.predictors import Bands
from conformal_shift._core.checks import Floats, as_vector, check_choice
from conformal_shift._core.intervals import covers, lengths, within
from conformal_shift._core.rows import count
from conformal_shift._estimators.pac import PACRegressor
from conformal_shift._estimators.regressor import WeightedConformalRegressor
from conformal_shift._tables.table import Mask, Rows


class AutoConformalRegressor(RegressorMixin, AutoConformal):
    """Intervals for a shifted table: what `conformal-shift predict` runs.

    X is a DataFrame, which may hold text, dates and gaps, or an array. It cross-fits a blend of
    models, learns from their held-out errors how long each row's interval should be, and
    calibrates a `WeightedConformalRegressor` on those errors, with capped weights.

    Guarantee: with `target_labelled`, coverage of at least 1 - alpha, whatever has changed. With
    `weight_column`, `prediction_column` or `delta`, no row both fits and calibrates and no weight
    is capped, so that of `WeightedConformalRegressor` or `PACRegressor`. Otherwise none in finite
    samples.

    Assumptions: labelled target rows are drawn like the rows to predict. Without any, the law of Y
    given X is unchanged. `diagnose` checks what can be checked.

    Args:
        alpha: The miss rate, or several.
        model: "linear", "trees", "boosting", or "auto" for a blend by held-out error.
        score_type: "absolute", "normalised", "quantile", or "auto" to choose by held-out interval
            score. All but "absolute" work on a log scale where that fits.
        limits: The response's least and greatest values. A lower limit of None is 0 if no labelled
            response is negative and the rows are cross-fitted; -inf lifts that.
        ratio: "logistic", "quadratic", "boosting", "forest", "none", or "auto" to choose by
            held-out log loss.
        delta: For a PAC guarantee, the chance that the miss rate exceeds alpha.
        categorical: Columns of codes that look like numbers.
        weight_column: A column of X that holds known density ratios.
        prediction_column: A column of X that holds your own model's predictions. That model must
            not have been fitted on the labelled rows.
        random_state: Seeds every draw.

    Attributes:
        guarantee_: Which guarantee holds, in words.
        choices_: The models' shares, the score and the weights that were chosen.
        change_p_value_: With `target_labelled`, of the test that Y given X is unchanged.

    Examples:
        >>> import pandas as pd
        >>> X = pd.DataFrame({"town": ["Ayr", "Ely"] * 100})
        >>> model = AutoConformalRegressor(model="linear", score_type="absolute", ratio="none")
        >>> model.fit(X, [9, 19, 11, 21] * 50).predict_interval(X[:2]).round()
        array([[ 9., 11.],
               [19., 21.]])
    """

    def __init__(
        self,
        alpha: Any = 0.1,
        *,
        model: str = "auto",
        score_type: str = "auto",
        limits: tuple[float | None, float | None] = (None, None),
        ratio: str = "auto",
        delta: float | None = None,
        categorical: Sequence[Any] = (),
        weight_column: Any = None,
        prediction_column: Any = None,
        random_state: Any = 0,
    ) -> None:
        self.alpha, self.model, self.ratio, self.delta = alpha, model, ratio, delta
        self.score_type, self.limits = score_type, limits
        self.categorical, self.weight_column = categorical, weight_column
        self.prediction_column, self.random_state = prediction_column, random_state

    def predict_interval(self, X: Any, alpha: Any = None) -> Floats:
        """Closed intervals, shaped as in `WeightedConformalRegressor`."""
        return self._each_level(X, alpha)

    def _responses(self, *tables: tuple[Any, Any]) -> list[Floats]:
        check_choice(self.score_type, "score_type", ["auto", *bands.SCORES])
        found = [as_vector(y, "y", count(X), finite=True) for X, y in tables]
        y, (least, most) = np.concatenate(found), self.limits
        if least is None:
            least = 0 if y.min() >= 0 and y.max() > 0 and not self.fit_.splits else -np.inf
        self.limits_ = least, np.inf if most is None else most
        if len(beyond := y[within(y, self.limits_) != y]):
            raise ValueError(
                f"a labelled response, {beyond[0]:g}, is beyond the limits {self.limits_}"
            )
        return found

    def _choices(self) -> dict[str, Any]:
        predictor = self.fit_.predictor
        limits = [limit if np.isfinite(limit) else None for limit in self.limits_]
        scale = {"score": predictor.score, "log_scale": predictor.unit is not None}
        return super()._choices() | scale | {"limits": limits}

    def _predictor(
        self, rows: Sample, y: Floats, groups: Rows, categorical: Mask, seed: int
    ) -> Bands:
        choices: Any = {"model": self.model, "score": self.score_type}
        return Bands(rows.X, y, rows.own, groups, **choices, categorical=categorical, seed=seed)

    def _scaled(self, y: Floats, predictor: Bands) -> Floats:
        return predictor.scaled(y)

    def _estimator(self, alpha: float, ratio: Any) -> Any:
        given: Any = {"density_ratio": ratio, "prefit": True, "conformity_score": bands.Sided()}
        if self.delta is None:
            return WeightedConformalRegressor(Described(), alpha, **given)
        return PACRegressor(Described(), alpha, self.delta, **given)

    def _correct(self, few: Sample, y: Floats, others: Sample | None) -> None:
        fit, t = self.fit_, self.fit_.predictor.scaled(y)
        source, both = fit.calibration.Z, [few] if others is None else [few, others]
        X, Z = np.vstack([rows.X for rows in both]), np.vstack([rows.Z[:, :-1] for rows in both])
        self.correction_ = RidgeCorrection(
            X, Z, t, fit.design.categorical, bands.reach(source, fit.y)
        )
        like_target = np.random.default_rng(fit.seed).random(len(source)) * weight(source).max()
        errors = (
            (y - Z[:, 0]) / (Z[:, bands.DOWN] + Z[:, bands.UP])
            for Z, y in [(few.Z, t), (source, fit.y)]
        )
        with np.errstate(all="ignore"), warnings.catch_warnings(action="ignore"):
            bias = ttest_ind(
                next(errors), next(errors)[like_target <= weight(source)], equal_var=False
            )
        self._report_change(few, t, np.nan_to_num(bias.pvalue, nan=1))

    def _held_by_source(self, calibrator: Any, Z: Floats, t: Floats) -> Any:
        return covers(calibrator.predict_interval(Z), t)

    def _answers(self, rows: Sample, alpha: float, weighted: bool = True) -> Floats:
        if weighted and self.fit_.target_rows:
            ends = self.correction_.intervals(rows.X, rows.Z[:, :-1], alpha)
        else:
            ends = self._calibrator(alpha, weighted).predict_interval(rows.Z)
            ends[np.isinf(weight(rows.Z)) & weighted] = -np.inf, np.inf
        if (unit := self.fit_.predictor.unit) is not None:  # the way there and back rounds
            ends = bands.from_scale(ends + np.array([-1e-13, 1e-13]), unit)
        return within(ends, self.limits_)

    def _predictions(self, rows: Sample) -> Floats:
        t = (
            self.correction_.predict(rows.X, rows.Z[:, :-1])
            if self.fit_.target_rows
            else rows.Z[:, 0]
        )
        return within(bands.from_scale(t, self.fit_.predictor.unit), self.limits_)

    def _holds(self, intervals: Floats, y: Any) -> Any:
        return covers(intervals, y.astype(float))

    def _sizes(self, intervals: Floats) -> Floats:
        return lengths(intervals)

    def _columns(self, intervals: Floats) -> dict[str, Any]:
        return {"lower": intervals[:, 0], "upper": intervals[:, 1]}
