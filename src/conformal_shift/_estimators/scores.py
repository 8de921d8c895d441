"""Scores for regression: how badly y fits a prediction, and the interval of y that fit well."""

from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, clone
from sklearn.exceptions import NotFittedError
from sklearn.frozen import FrozenEstimator
from sklearn.model_selection import KFold, cross_val_predict

from conformal_shift._core.checks import Floats, as_vector
from conformal_shift._core.intervals import widened
from conformal_shift._core.models import weighting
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

    def fit(self, X: Any, y: Floats, model: Any, sample_weight: Any = None) -> Self:
        """Learn from the training rows, on which `model` is fitted (or frozen, if prefitted)."""
        return self

    def scores(self, X: Any, y: Floats, prediction: Floats) -> Floats:
        """One score a row; larger means a worse fit."""
        return np.abs(y - prediction)

    def interval(self, X: Any, prediction: Floats, threshold: Floats) -> tuple[Floats, Floats]:
        """The lower and upper ends. If they cross, the interval is empty."""
        return widened(prediction, prediction, threshold)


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

    def fit(self, X: Any, y: Floats, model: Any, sample_weight: Any = None) -> Self:
        if not self.prefit:
            residuals = np.abs(y - _held_out(model, X, y, sample_weight))
            self.spread_ = _fitted(self.spread, X, residuals, sample_weight)
            self.floor_ = np.average(residuals, weights=sample_weight) / 100 or 1.0
        return self

    def scores(self, X: Any, y: Floats, prediction: Floats) -> Floats:
        return np.abs(y - prediction) / self._spread(X)

    def interval(self, X: Any, prediction: Floats, threshold: Floats) -> tuple[Floats, Floats]:
        spread = self._spread(X)
        reach = threshold * spread
        for _ in range(2):  # a residual up to two floats longer may divide to the same score
            longer = np.nextafter(reach, np.inf)
            reach = np.where(longer / spread <= threshold, longer, reach)
        return widened(prediction, prediction, reach)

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

    def fit(self, X: Any, y: Floats, model: Any, sample_weight: Any = None) -> Self:
        if not self.prefit:
            self.lower_ = _fitted(self.lower, X, y, sample_weight)
            self.upper_ = _fitted(self.upper, X, y, sample_weight)
        return self

    def scores(self, X: Any, y: Floats, prediction: Floats) -> Floats:
        lower, upper = self._band(X)
        return np.maximum(lower - y, y - upper)

    def interval(self, X: Any, prediction: Floats, threshold: Floats) -> tuple[Floats, Floats]:
        return widened(*self._band(X), threshold)

    def _band(self, X: Any) -> tuple[Floats, Floats]:
        return predictions(_part(self, "lower"), X), predictions(_part(self, "upper"), X)


def _fitted(model: Any, X: Any, y: Floats, sample_weight: Any) -> Any:
    return clone(model).fit(X, y, **weighting(model, sample_weight))


def _held_out(model: Any, X: Any, y: Floats, sample_weight: Any) -> Floats:
    if isinstance(model, FrozenEstimator):
        return predictions(model.estimator, X)
    folds, params = KFold(5, shuffle=True, random_state=0), weighting(model, sample_weight)
    return cross_val_predict(model, X, y, cv=folds, params=params).ravel()


def _part(score: Any, name: str) -> Any:
    if not score.prefit and not hasattr(score, f"{name}_"):
        raise NotFittedError(f"call fit first, or pass a fitted {name} model with prefit=True")
    return getattr(score, name if score.prefit else f"{name}_")
