"""What all split conformal estimators share: a model, fitted here or before, then calibrated."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, ClassVar, Self

import numpy as np
from sklearn.base import BaseEstimator, is_classifier
from sklearn.exceptions import NotFittedError

from conformal_shift._core.checks import Floats, as_level
from conformal_shift._core.models import seeded, weighting
from conformal_shift._core.rows import columns_of, count, hits
from conformal_shift._trust.repeats import signatures, warn_if_reused

if TYPE_CHECKING:
    from conformal_shift._trust.diagnostics import Diagnostics


class Conformal(BaseEstimator):
    alpha: Any
    weights_: Floats
    random_state: Any = None  # these two are absent from pickles of release 0.1.0
    source_: Any = None

    def diagnose(self, X: Any, alpha: Any = None, y: Any = None) -> "Diagnostics":
        """Whether to trust the answers for the rows X. Of several levels, the least alpha counts.

        `y` holds their responses, with NaN or None where unknown.
        """
        from conformal_shift._trust.diagnostics import diagnosis  # slow to import

        self._check_conformalized()
        check_levels(levels := self._levels(alpha))
        level = min(levels) if np.ndim(levels) else levels
        covered = hits(y, count(X), lambda y: self._covers(X, y, level))
        noun = "sets" if is_classifier(self) else "intervals"
        known = self._evidence(X, level) | {"covered": covered, "noun": noun}
        return diagnosis(self.source_, X, float(level), **known)

    def _evidence(self, X: Any, alpha: float) -> dict[str, Any]:
        """The fields of `Evidence` that depend on the method."""
        raise NotImplementedError

    def _covers(self, X: Any, y: Any, alpha: float) -> Any:
        raise NotImplementedError

    def _levels(self, alpha: Any) -> Any:
        return self.alpha if alpha is None else alpha

    def _check_conformalized(self) -> None:
        if "scores_" not in vars(self):
            raise NotFittedError("call conformalize first, with rows that the model has not seen")

    def _note_columns(self, X: Any) -> None:
        if len(shape := getattr(X, "shape", None) or np.asarray(X[:1], object).shape) == 2:
            self.n_features_in_ = shape[1]
        if (names := columns_of(X)) and all(isinstance(name, str) for name in names):
            self.feature_names_in_ = np.array(names, dtype=object)


class SplitConformal(Conformal):
    __metadata_request__fit: ClassVar = {"sample_weight": True}
    estimator: Any
    prefit: bool

    def fit(self, X: Any, y: Any, sample_weight: Any = None, **fit_params: Any) -> Self:
        """Fit a copy of the estimator, unless it is prefitted. Any earlier calibration is dropped.

        These rows must not be used again to conformalize. `sample_weight` reaches the estimator
        and the score's own models.
        """
        fitted = self._fit(X, y, sample_weight, fit_params)
        for name in [name for name in vars(self) if name.endswith("_")]:
            delattr(self, name)
        self.__dict__.update(fitted)
        self._note_columns(X)
        return self

    def predict(self, X: Any) -> Any:
        """The estimator's own predictions."""
        return self._model().predict(X)

    def _fit(self, X: Any, y: Any, sample_weight: Any, params: dict[str, Any]) -> dict[str, Any]:
        """The new fitted attributes. They are set together, so a failure changes nothing."""
        if self.prefit:
            return {"estimator_": self.estimator}
        params = weighting(self.estimator, sample_weight, optional=False) | params
        model = seeded(self.estimator, self.random_state).fit(X, y, **params)
        return {"estimator_": model, "training_": signatures(X, y)}

    def _model(self) -> Any:
        if self.prefit:
            return self.estimator
        if "estimator_" not in vars(self):
            raise NotFittedError("call fit first, or pass a fitted estimator with prefit=True")
        return vars(self)["estimator_"]

    def _check_unseen(self, X: Any, y: Any) -> None:
        warn_if_reused(vars(self).get("training_", ()), X, y)

    def _keep(self, X: Any, **calibration: Any) -> Self:
        """Set together, so a failed calibration leaves the last one."""
        self.__dict__.update({"source_": X} | calibration)
        self._note_columns(X)
        return self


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
