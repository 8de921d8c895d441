"""How estimators turn their `density_ratio` argument into weights and thresholds."""

import warnings
from collections.abc import Callable
from typing import Any

import numpy as np
from sklearn.base import clone

from conformal_shift._core.checks import Floats, as_test_weights, as_vector, as_weights
from conformal_shift._core.rows import count
from conformal_shift._trust.diagnostics import Diagnostics, diagnose_weights

Ratio = Callable[[Any], Any] | None
NAME = "the weights from density_ratio"


def is_estimated(density_ratio: Any) -> bool:
    return hasattr(density_ratio, "fit") and hasattr(density_ratio, "weights")


def fitted_ratio(density_ratio: Any, X: Any, X_target: Any) -> Ratio:
    """A function from rows to weights, or None if there is no shift."""
    if is_estimated(density_ratio):
        if X_target is None:
            raise ValueError("estimating density_ratio needs X_target, unlabelled target rows")
        return clone(density_ratio, safe=False).fit(X, X_target).weights
    if density_ratio is None and X_target is not None:
        warnings.warn("X_target is not used, because density_ratio is None", stacklevel=3)
    if density_ratio is None or callable(density_ratio):
        return density_ratio
    raise ValueError(
        "density_ratio must be None, a function from rows to weights, or an estimator of the "
        f"ratio such as ClassifierRatio(classifier), not {type(density_ratio).__name__}"
    )


def weights_of(ratio: Ratio, X: Any) -> Floats:
    if ratio is None:
        return np.ones(count(X))
    return as_test_weights(as_vector(ratio(X), NAME, count(X)), NAME)


def calibration_weights(density_ratio: Any, X: Any, X_target: Any) -> tuple[Ratio, Floats]:
    ratio = fitted_ratio(density_ratio, X, X_target)
    return ratio, as_weights(weights_of(ratio, X), NAME)


class Weighted:
    """The methods of an estimator that weights its calibration rows."""

    alpha: Any
    ratio_: Ratio
    weights_: Floats
    _check_conformalized: Callable[[], None]

    def weights(self, X: Any) -> Floats:
        """The density ratio at each row, on the scale of the calibration rows' `weights_`."""
        self._check_conformalized()
        return weights_of(self.ratio_, X)

    def diagnose(self, X: Any, alpha: float | None = None) -> Diagnostics:
        """Whether to trust predictions for the rows X: see `diagnose_weights`."""
        test_weights = self.weights(X)
        return diagnose_weights(self.weights_, test_weights, self._levels(alpha))

    def _levels(self, alpha: Any) -> Any:
        return self.alpha if alpha is None else alpha
