"""What all split conformal estimators share: a model, fitted here or before, then calibrated."""

from collections.abc import Callable
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, clone
from sklearn.exceptions import NotFittedError

from conformal_shift._core.checks import as_level


class SplitConformal(BaseEstimator):
    estimator: Any
    prefit: bool

    def fit(self, X: Any, y: Any, **fit_params: Any) -> Self:
        """Fit a copy of the estimator, unless it is prefitted. Any earlier calibration is dropped.

        These rows must not be used again to conformalize.
        """
        fitted = self._fit(X, y, fit_params)
        self._forget()
        self.__dict__.update(fitted)
        return self

    def predict(self, X: Any) -> Any:
        """The estimator's own predictions."""
        return self._model().predict(X)

    def _fit(self, X: Any, y: Any, fit_params: dict[str, Any]) -> dict[str, Any]:
        """The new fitted attributes. They are set together, so a failure changes nothing."""
        model = self.estimator if self.prefit else clone(self.estimator).fit(X, y, **fit_params)
        return {"estimator_": model}

    def _forget(self) -> None:
        for name in [name for name in vars(self) if name.endswith("_")]:
            delattr(self, name)

    def _model(self) -> Any:
        if self.prefit:
            return self.estimator
        if "estimator_" not in vars(self):
            raise NotFittedError("call fit first, or pass a fitted estimator with prefit=True")
        return vars(self)["estimator_"]

    def _check_conformalized(self) -> None:
        if "scores_" not in vars(self):
            raise NotFittedError("call conformalize first, with rows that the model has not seen")


def check_levels(alpha: Any) -> None:
    for level in alpha if np.ndim(alpha) else [alpha]:
        as_level(level)


def for_each_level(alpha: Any, predict: Callable[[float], Any]) -> Any:
    """One result for one alpha; for several, the results stacked along a last axis."""
    if np.ndim(alpha) == 0:
        return predict(alpha)
    if len(alpha) == 0:
        raise ValueError("alpha must hold at least one level")
    return np.stack([predict(level) for level in alpha], axis=-1)
