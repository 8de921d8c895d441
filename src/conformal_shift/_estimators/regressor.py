"""Split conformal intervals around any regressor."""

from copy import deepcopy
from typing import Any, Self

import numpy as np
from sklearn.base import RegressorMixin
from sklearn.frozen import FrozenEstimator
from sklearn.utils.validation import has_fit_parameter

from conformal_shift._core.checks import Floats, as_vector
from conformal_shift._core.intervals import between, covers
from conformal_shift._core.models import seed
from conformal_shift._core.rows import count
from conformal_shift._core.threshold import conformal_threshold
from conformal_shift._estimators.base import SplitConformal, check_levels, for_each_level
from conformal_shift._estimators.scores import AbsoluteResidual, predictions
from conformal_shift._estimators.weighted import Weighted
from conformal_shift._trust.repeats import signatures


class SplitRegressor(RegressorMixin, SplitConformal):
    """From rows to scores, and from thresholds to intervals."""

    conformity_score: Any
    scores_: Floats

    def _fit(self, X: Any, y: Any, sample_weight: Any, params: dict[str, Any]) -> dict[str, Any]:
        y = as_vector(y, "y", count(X), finite=True)
        fitted = super()._fit(X, y, sample_weight, params)
        model = FrozenEstimator(self.estimator) if self.prefit else fitted["estimator_"]
        if self.conformity_score is None:
            return fitted | {"conformity_score_": AbsoluteResidual()}
        score = deepcopy(self._given_score())  # a clone would lose its prefitted parts
        w = next(
            (w for name, w in params.items() if name.endswith("__sample_weight")), sample_weight
        )
        takes_weights = w is not None and has_fit_parameter(score, "sample_weight")
        seed(score, self.random_state).fit(
            X, y, model, **{"sample_weight": w} if takes_weights else {}
        )
        if any(name.endswith("_") for name in getattr(score, "__dict__", ())):  # it learned too
            fitted["training_"] = signatures(X, y)
        return fitted | {"conformity_score_": score}

    def _given_score(self) -> Any:
        score = AbsoluteResidual() if self.conformity_score is None else self.conformity_score
        if not all(hasattr(score, method) for method in ("fit", "scores", "interval")):
            raise ValueError(
                "conformity_score must have the methods fit, scores and interval, as "
                f"AbsoluteResidual, NormalizedResidual and QuantileScore do; got {score!r}"
            )
        return score

    def _score(self) -> Any:
        return vars(self).get("conformity_score_") or self._given_score()

    def _calibration_scores(self, X: Any, y: Any) -> Floats:
        model, y = self._model(), as_vector(y, "y", count(X), finite=True)
        self._check_unseen(X, y)
        return as_vector(self._score().scores(X, y, predictions(model, X)), "scores", len(y))

    def _intervals(self, X: Any, prediction: Floats, thresholds: Floats) -> Floats:
        return between(*self._score().interval(X, prediction, thresholds))


class WeightedConformalRegressor(Weighted, SplitRegressor):
    """Split conformal intervals under covariate shift (Tibshirani et al. 2019).

    Guarantee: with the true density ratio, an interval holds its target row's response with
    probability at least 1 - alpha, over the draw of the calibration rows and of that row. An
    estimated ratio gives no finite-sample guarantee.

    Assumptions: rows are independent; the law of Y given X is the same in source and target; the
    source covers the target's support; and the model has not seen the calibration rows.

    Args:
        estimator: Any scikit-learn regressor or pipeline. X reaches it unchanged.
        alpha: The miss rate.
        density_ratio: None for no shift; a function from rows to weights; or an estimator of the
            ratio, such as `ClassifierRatio`, which `conformalize` fits.
        prefit: Use the estimator as it is. To keep it fitted through `sklearn.clone`, wrap it in
            `FrozenEstimator`.
        conformity_score: `AbsoluteResidual` if None, `NormalizedResidual`, `QuantileScore`, or
            an object with the same methods.
        random_state: Seeds whichever of the estimator, the score and the ratio have no seed.

    Examples:
        >>> import numpy as np
        >>> from sklearn.dummy import DummyRegressor
        >>> model = WeightedConformalRegressor(DummyRegressor(), 0.25, lambda X: np.ravel(X))
        >>> model = model.fit([[0]], [100]).conformalize([[7], [1], [1], [1]], [101, 102, 103, 104])
        >>> model.predict_interval([[1], [4]])
        array([[ 97., 103.],
               [-inf,  inf]])
    """

    def __init__(
        self,
        estimator: Any,
        alpha: float = 0.1,
        density_ratio: Any = None,
        prefit: bool = False,
        conformity_score: Any = None,
        random_state: Any = None,
    ) -> None:
        self.estimator = estimator
        self.alpha = alpha
        self.density_ratio = density_ratio
        self.prefit = prefit
        self.conformity_score = conformity_score
        self.random_state = random_state

    def conformalize(self, X: Any, y: Any, X_target: Any = None) -> Self:
        """Score and weight the calibration rows. An estimated ratio needs the rows `X_target`."""
        check_levels(self.alpha)
        return self._keep(X, scores_=self._calibration_scores(X, y), **self._weighted(X, X_target))

    def predict_interval(self, X: Any, alpha: Any = None) -> Floats:
        """Closed intervals, of shape (n, 2). They may be infinite, and are [nan, nan] if empty.

        `alpha` overrides the estimator's. With k values of it, the shape is (n, 2, k).
        """
        test_weights, prediction = self.weights(X), predictions(self._model(), X)
        unweighted = (self.weights_ == 1).all() and (test_weights == 1).all()

        def intervals(level: float) -> Floats:
            if unweighted:  # the same, and quicker
                q = np.full(len(prediction), conformal_threshold(self.scores_, level))
            else:
                q = conformal_threshold(self.scores_, level, self.weights_, test_weights)
            return self._intervals(X, prediction, q)

        return for_each_level(self._levels(alpha), intervals)

    def _covers(self, X: Any, y: Any, alpha: float) -> Any:
        return covers(self.predict_interval(X, alpha), y.astype(float))
