"""Scores for regression: how badly y fits a prediction, and the interval of y that fit well."""

from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, clone
from sklearn.exceptions import NotFittedError
from sklearn.model_selection import KFold, cross_val_predict

from conformal_shift._core.checks import Floats, as_vector
from conformal_shift._core.rows import count


def predictions(model: Any, X: Any) -> Floats:
    return as_vector(model.predict(X), "the model's predictions", count(X), finite=True)


class AbsoluteResidual(BaseEstimator):
    """|y - prediction|, the default score. For another, write these three methods or subclass it.

    Guarantee: any score gives the estimator's coverage; the score decides only the lengths.

    Assumptions: the score is fixed before calibration, and `interval` gives exactly the y whose
    score is at most the threshold, which may be infinite.

    Examples:
        A score on the log scale, for a positive response:

        >>> class LogResidual(AbsoluteResidual):
        ...     def scores(self, X, y, prediction):
        ...         return np.abs(np.log(y / prediction))
        ...
        ...     def interval(self, X, prediction, threshold):
        ...         return prediction * np.exp(-threshold), prediction * np.exp(threshold)
        >>> LogResidual().scores(None, np.array([5.0]), np.array([5.0]))
        array([0.])
    """

    def fit(self, X: Any, y: Floats, model: Any) -> Self:
        """Learn from the training rows, on which `model` is fitted (or frozen, if prefitted)."""
        return self

    def scores(self, X: Any, y: Floats, prediction: Floats) -> Floats:
        """One score a row; larger means a worse fit."""
        return np.abs(y - prediction)

    def interval(self, X: Any, prediction: Floats, threshold: Floats) -> tuple[Floats, Floats]:
        """The lower and upper ends. If they cross, the interval is empty."""
        return prediction - threshold, prediction + threshold


class NormalizedResidual(BaseEstimator):
    """|y - prediction| / spread(x): intervals widen where the model errs more.

    `spread` is a regressor, fitted to the model's five-fold out-of-fold absolute residuals on the
    training rows, since a flexible model's own residuals there are near zero. Its predictions are
    raised to at least a hundredth of their mean. With `prefit=True` it is used as it is, and
    must predict positive numbers.

    Guarantee and assumptions: as for `AbsoluteResidual`. A poor spread costs length, not coverage.

    Examples:
        >>> from sklearn.dummy import DummyRegressor
        >>> spread = DummyRegressor().fit([[0]], [2.0])
        >>> NormalizedResidual(spread, prefit=True).scores([[0]], np.array([6.0]), np.array([0.0]))
        array([3.])
    """

    def __init__(self, spread: Any, prefit: bool = False) -> None:
        self.spread = spread
        self.prefit = prefit

    def fit(self, X: Any, y: Floats, model: Any) -> Self:
        if not self.prefit:
            folds = KFold(5, shuffle=True, random_state=0)
            residuals = np.abs(y - cross_val_predict(model, X, y, cv=folds).ravel())
            self.spread_ = clone(self.spread).fit(X, residuals)
            self.floor_ = residuals.mean() / 100 or 1.0
        return self

    def scores(self, X: Any, y: Floats, prediction: Floats) -> Floats:
        return np.abs(y - prediction) / self._spread(X)

    def interval(self, X: Any, prediction: Floats, threshold: Floats) -> tuple[Floats, Floats]:
        reach = threshold * self._spread(X)
        return prediction - reach, prediction + reach

    def _spread(self, X: Any) -> Floats:
        spread = predictions(_part(self, "spread"), X)
        if not self.prefit:
            return np.maximum(spread, self.floor_)
        if (spread <= 0).any():
            raise ValueError("a prefitted spread must predict positive numbers")
        return spread


class QuantileScore(BaseEstimator):
    """max(lower(x) - y, y - upper(x)): conformalized quantile regression.

    `lower` and `upper` are regressors of a low and a high quantile, fitted on the training rows
    unless `prefit=True`. The threshold may be negative, so an interval may be empty.

    Guarantee and assumptions: as for `AbsoluteResidual`.

    Examples:
        >>> from sklearn.dummy import DummyRegressor
        >>> low, high = DummyRegressor().fit([[0]], [-5]), DummyRegressor().fit([[0]], [5])
        >>> QuantileScore(low, high, prefit=True).scores([[0], [0]], np.array([0.0, 7.0]), None)
        array([-5.,  2.])
    """

    def __init__(self, lower: Any, upper: Any, prefit: bool = False) -> None:
        self.lower = lower
        self.upper = upper
        self.prefit = prefit

    def fit(self, X: Any, y: Floats, model: Any) -> Self:
        if not self.prefit:
            self.lower_, self.upper_ = clone(self.lower).fit(X, y), clone(self.upper).fit(X, y)
        return self

    def scores(self, X: Any, y: Floats, prediction: Floats) -> Floats:
        lower, upper = self._band(X)
        return np.maximum(lower - y, y - upper)

    def interval(self, X: Any, prediction: Floats, threshold: Floats) -> tuple[Floats, Floats]:
        lower, upper = self._band(X)
        return lower - threshold, upper + threshold

    def _band(self, X: Any) -> tuple[Floats, Floats]:
        return predictions(_part(self, "lower"), X), predictions(_part(self, "upper"), X)


def _part(score: Any, name: str) -> Any:
    if not score.prefit and not hasattr(score, f"{name}_"):
        raise NotFittedError(f"call fit first, or pass a fitted {name} model with prefit=True")
    return getattr(score, name if score.prefit else f"{name}_")
