"""Prediction sets under label shift."""

import warnings
from collections.abc import Mapping
from typing import Any, Self

import numpy as np

from conformal_shift._core.checks import Floats, as_weights
from conformal_shift._core.rows import count, in_sets
from conformal_shift._estimators.base import check_levels, for_each_level
from conformal_shift._estimators.classifier import Sets, SplitClassifier
from conformal_shift._estimators.weighted import warn_if_unused
from conformal_shift._ratios.class_weights import (
    METHODS,
    Labels,
    conditional_thresholds,
    estimate_class_weights,
    weighted_thresholds,
)


class LabelShiftConformalClassifier(SplitClassifier):
    """Prediction sets when the classes' shares shift (Podkopaev and Ramdas 2021).

    Guarantee: with the true class weights, a set holds its target row's label with probability at
    least 1 - alpha. Estimated weights give that only in the limit. Label-conditional sets give it
    for each class, and so under any shares, with no weights.

    Assumptions: rows are independent; the law of X given Y is the same in source and target; every
    target class occurs in the source; and the model has not seen the calibration rows.

    Args:
        estimator: Any scikit-learn classifier or pipeline with `predict_proba`.
        alpha: The miss rate.
        class_weights: None for no shift; a mapping from each class to its target share over its
            source share; or how to estimate that from `X_target`: "bbse" (soft), "bbse-hard" or
            "mle", which needs calibrated probabilities.
        label_conditional: Calibrate each class alone, in place of weighting.
        prefit: Use the estimator as it is.
        conformity_score: "adaptive" (randomised, as in the paper) or "probability" (1 - p).
        include_top: Always add the most likely class, so that no set is empty.
        random_state: Seeds the adaptive score, and the estimator if it has no seed.

    Attributes:
        class_weights_: The weights used, in the order of `classes_`.

    Examples:
        >>> from sklearn.dummy import DummyClassifier
        >>> model = LabelShiftConformalClassifier(
        ...     DummyClassifier(), 0.3, {"a": 1, "b": 4}, conformity_score="probability"
        ... ).fit([[0]] * 4, list("aaab"))
        >>> model.conformalize([[0]] * 5, list("aaaab")).thresholds()
        array([0.75,  inf])
    """

    labels_: Labels
    class_weights_: Floats

    def __init__(
        self,
        estimator: Any,
        alpha: float = 0.1,
        class_weights: Any = None,
        label_conditional: bool = False,
        prefit: bool = False,
        conformity_score: str = "adaptive",
        include_top: bool = False,
        random_state: Any = None,
    ) -> None:
        self.estimator = estimator
        self.alpha = alpha
        self.class_weights = class_weights
        self.label_conditional = label_conditional
        self.prefit = prefit
        self.conformity_score = conformity_score
        self.include_top = include_top
        self.random_state = random_state

    def conformalize(
        self, X: Any, y: Any, X_target: Any = None, *, held_out: tuple[Any, Any] | None = None
    ) -> Self:
        """Score the calibration rows, and estimate any weights from `X_target`.

        The estimate uses the calibration rows too, unless `held_out` gives other labelled source
        rows as (X, y), as the paper does.
        """
        check_levels(self.alpha)
        if self.label_conditional and self.class_weights is not None:
            raise ValueError("label_conditional=True needs no class_weights: give one or the other")
        scores = self._calibration_scores(X, y, seed := self._new_seed())
        labels, weights = self._positions(X, y), self._class_weights(held_out or (X, y), X_target)
        self._warn_of_absent_classes(labels)
        return self._keep(X, scores_=scores, labels_=labels, class_weights_=weights, seed_=seed)

    def thresholds(self, alpha: float | None = None) -> Floats:
        """Each class's threshold, in the order of `classes_`. Infinity puts it in every set."""
        self._check_conformalized()
        level = self._levels(alpha)
        if self.label_conditional:
            return conditional_thresholds(self.scores_, self.labels_, level, len(self.classes_))
        return weighted_thresholds(self.scores_, self.labels_, level, self.class_weights_)

    def predict_set(self, X: Any, alpha: Any = None) -> Sets:
        """Booleans shaped as in `WeightedConformalClassifier`."""
        self._check_conformalized()
        probabilities = self.predict_proba(X)
        return for_each_level(
            self._levels(alpha),
            lambda level: self._sets(X, probabilities, self.thresholds(level)),
        )

    def _evidence(self, X: Any, alpha: float) -> dict[str, Any]:
        return {
            "weights": self.class_weights_[self.labels_],
            # A target row's class is unknown, so its weight is the mean over its likely classes.
            "test_weights": self.predict_proba(X) @ self.class_weights_,
            "unbounded": np.full(count(X), np.isinf(self.thresholds(alpha)).all()),
            "balancing": not self.label_conditional,
        }

    def _covers(self, X: Any, y: Any, alpha: float) -> Any:
        return in_sets(self.predict_set(X, alpha), self.classes_, y)

    def _class_weights(self, source: tuple[Any, Any], X_target: Any) -> Floats:
        given, names = self.class_weights, self.classes_.tolist()
        if given is None:
            warn_if_unused(X_target, "class_weights is None")
            return np.ones(len(names))
        if isinstance(given, Mapping):
            if set(given) != set(names):
                raise ValueError(
                    f"class_weights must name just the classes {names}, not {[*given]}"
                )
            return as_weights([given[name] for name in names], "class_weights")
        if not isinstance(given, str) or given not in METHODS:
            raise ValueError(f"class_weights must be None, a mapping or one of {METHODS}")
        if X_target is None:
            raise ValueError("estimating class_weights needs X_target, unlabelled target rows")
        on_source, on_target = self.predict_proba(source[0]), self.predict_proba(X_target)
        return estimate_class_weights(given, on_source, self._positions(*source), on_target, names)

    def _warn_of_absent_classes(self, labels: Labels) -> None:
        if absent := np.delete(self.classes_, labels).tolist():
            effect = "every set holds it" if self.label_conditional else "its coverage may be poor"
            message = f"no calibration row has a class in {absent}, so {effect}: add rows of it"
            warnings.warn(message, stacklevel=3)
