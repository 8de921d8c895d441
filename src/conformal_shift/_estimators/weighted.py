"""How estimators turn their `density_ratio` argument into weights and thresholds."""

import warnings
from collections.abc import Callable
from typing import Any

import numpy as np

from conformal_shift._core.checks import Floats, as_test_weights, as_vector, as_weights
from conformal_shift._core.models import seeded
from conformal_shift._core.rows import count
from conformal_shift._core.threshold import conformal_threshold

Ratio = Callable[[Any], Any] | None
NAME = "the weights from density_ratio"


def is_estimated(density_ratio: Any) -> bool:
    return hasattr(density_ratio, "fit") and hasattr(density_ratio, "weights")


def fitted_ratio(density_ratio: Any, X: Any, X_target: Any, random_state: Any) -> Ratio:
    """A function from rows to weights, or None if there is no shift."""
    if is_estimated(density_ratio):
        if X_target is None:
            raise ValueError("estimating density_ratio needs X_target, unlabelled target rows")
        return seeded(density_ratio, random_state).fit(X, X_target).weights
    if density_ratio is None:
        warn_if_unused(X_target, "density_ratio is None")
    if density_ratio is None or callable(density_ratio):
        return density_ratio
    raise ValueError(
        "density_ratio must be None, a function from rows to weights, or an estimator of the "
        f"ratio such as ClassifierRatio(classifier), not {type(density_ratio).__name__}"
    )


def warn_if_unused(X_target: Any, because: str) -> None:
    if X_target is not None:
        warnings.warn(f"X_target is not used, because {because}", stacklevel=4)


def weights_of(ratio: Ratio, X: Any) -> Floats:
    if ratio is None:
        return np.ones(count(X))
    return as_test_weights(as_vector(ratio(X), NAME, count(X)), NAME)


class Weighted:
    """The methods of an estimator that weights its calibration rows."""

    density_ratio: Any
    random_state: Any
    ratio_: Ratio
    weights_: Floats
    _check_conformalized: Callable[[], None]

    def weights(self, X: Any) -> Floats:
        """The density ratio at each row, on the scale of the calibration rows' `weights_`."""
        self._check_conformalized()
        return weights_of(self.ratio_, X)

    def _weighted(self, X: Any, X_target: Any) -> dict[str, Any]:
        ratio = fitted_ratio(self.density_ratio, X, X_target, self.random_state)
        return {"ratio_": ratio, "weights_": as_weights(weights_of(ratio, X), NAME)}

    def _evidence(self, X: Any, alpha: float) -> dict[str, Any]:
        w, test_w = self.weights_, self.weights(X)
        unbounded = np.isinf(conformal_threshold(np.zeros(len(w)), alpha, w, test_w))
        return {"weights": w, "test_weights": test_w, "unbounded": unbounded}
