"""Intervals for a table, with every choice made from the data."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from sklearn.base import RegressorMixin

from conformal_shift._auto.base import AutoConformal, Described, weight
from conformal_shift._core.checks import Floats, as_vector
from conformal_shift._core.intervals import covers, lengths
from conformal_shift._estimators.base import for_each_level
from conformal_shift._estimators.pac import PACRegressor
from conformal_shift._estimators.regressor import WeightedConformalRegressor


class AutoConformalRegressor(RegressorMixin, AutoConformal):
    """Intervals for a shifted table: what `conformal-shift predict` runs.

    X is a DataFrame, which may hold text, dates and gaps, or an array. Half of the labelled rows
    choose and fit a model, and the others calibrate a `WeightedConformalRegressor`. Rows outside
    the labelled data get infinite intervals.

    Guarantee: that of `WeightedConformalRegressor`, or with `delta` of `PACRegressor`.

    Assumptions: theirs. `diagnose` checks what can be checked.

    Args:
        alpha: The miss rate.
        model: "linear", "trees", "boosting", or "auto" to choose by cross-validation.
        ratio: "logistic", "quadratic", "boosting", "forest", "none", or "auto" to choose by
            held-out log loss.
        delta: For a PAC guarantee, the chance that the miss rate exceeds alpha.
        categorical: Columns of codes that look like numbers.
        weight_column: A column of X that holds known density ratios.
        prediction_column: A column of X that holds your own model's predictions. That model must
            not have been fitted on the labelled rows.
        random_state: Seeds every draw.

    Examples:
        >>> import pandas as pd
        >>> X = pd.DataFrame({"town": ["Ayr", "Ely"] * 100})
        >>> model = AutoConformalRegressor(model="linear").fit(X, [9, 19, 11, 21] * 50, X_target=X)
        >>> model.predict_interval(X[:2]).round()
        array([[ 9., 11.],
               [19., 21.]])
    """

    def __init__(
        self,
        alpha: float = 0.1,
        *,
        model: str = "auto",
        ratio: str = "auto",
        delta: float | None = None,
        categorical: Sequence[Any] = (),
        weight_column: Any = None,
        prediction_column: Any = None,
        random_state: Any = 0,
    ) -> None:
        self.alpha, self.model, self.ratio, self.delta = alpha, model, ratio, delta
        self.categorical, self.weight_column = categorical, weight_column
        self.prediction_column, self.random_state = prediction_column, random_state

    def predict(self, X: Any) -> Floats:
        """The model's predictions."""
        return self._describe(X)[0][:, 0]

    def predict_interval(self, X: Any, alpha: Any = None) -> Floats:
        """Closed intervals, shaped as in `WeightedConformalRegressor`."""
        Z = self._describe(X)[0]
        return for_each_level(self._level(alpha), lambda level: self._answers(Z, level))

    def _responses(self, y: Any, rows: int) -> Floats:
        return as_vector(y, "y", rows, finite=True)

    def _calibrator(self, ratio: Any, seed: int) -> Any:
        given: Any = {"density_ratio": ratio, "prefit": True, "random_state": seed}
        if self.delta is None:
            return WeightedConformalRegressor(Described(), self.alpha, **given)
        return PACRegressor(Described(), self.alpha, self.delta, **given)

    def _answers(self, Z: Floats, alpha: float, weighted: bool = True) -> Floats:
        calibrator = self.calibrator_ if weighted else self.plain_
        intervals = calibrator.predict_interval(Z, *[alpha] * (self.delta is None))
        intervals[np.isinf(weight(Z)) & weighted] = -np.inf, np.inf
        return intervals

    def _holds(self, intervals: Floats, y: Any) -> Any:
        return covers(intervals, y.astype(float))

    def _sizes(self, intervals: Floats) -> Floats:
        return lengths(intervals)

    def _columns(self, Z: Floats, intervals: Floats) -> dict[str, Any]:
        return {"prediction": Z[:, 0], "lower": intervals[:, 0], "upper": intervals[:, 1]}
