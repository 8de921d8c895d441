"""Split conformal prediction sets around any probabilistic classifier."""

from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.base import ClassifierMixin
from sklearn.utils import check_random_state

from conformal_shift._core.checks import Floats, as_numbers
from conformal_shift._core.class_scores import adaptive_scores, of_true_class, with_top_class
from conformal_shift._core.rows import count, in_sets, uniforms
from conformal_shift._core.threshold import conformal_threshold
from conformal_shift._estimators.base import SplitConformal, check_levels, for_each_level
from conformal_shift._estimators.weighted import Weighted

Sets = NDArray[np.bool_]


class SplitClassifier(ClassifierMixin, SplitConformal):
    """From rows to scores, and from thresholds to sets."""

    conformity_score: str
    include_top: bool
    random_state: Any
    scores_: Floats
    seed_: int

    @property
    def classes_(self) -> NDArray[Any]:
        """The labels, in the order of a set's columns."""
        return np.asarray(self._model().classes_)

    def predict_proba(self, X: Any) -> Floats:
        """The estimator's own probabilities."""
        model = self._model()
        if not hasattr(model, "predict_proba"):
            raise ValueError(f"estimator must have predict_proba, which {model!r} lacks")
        return as_numbers(model.predict_proba(X), "the model's probabilities", finite=True)

    def _positions(self, X: Any, y: Any) -> NDArray[np.intp]:
        labels = np.asarray(y, dtype=object).ravel()
        if len(labels) != count(X):
            raise ValueError(f"y has {len(labels)} values for {count(X)} rows")
        positions = pd.Index(self.classes_, dtype=object).get_indexer(labels)
        if len(unknown := labels[positions < 0]):
            raise ValueError(
                f"the label {unknown[0]!r} is not among the model's classes "
                f"{self.classes_.tolist()}: fit the model on rows of every class"
            )
        return positions

    def _new_seed(self) -> int:
        return int(check_random_state(self.random_state).randint(2**31))

    def _all_scores(self, X: Any, probabilities: Floats, seed: int) -> Floats:
        if self.conformity_score == "probability":
            return 1 - probabilities
        if self.conformity_score == "adaptive":
            return adaptive_scores(probabilities, uniforms(X, seed))
        raise ValueError(
            f"conformity_score must be 'probability' or 'adaptive', not {self.conformity_score!r}"
        )

    def _calibration_scores(self, X: Any, y: Any, seed: int) -> Floats:
        self._check_unseen(X, y)
        # Another seed than at prediction, so that equal rows on both sides draw independently.
        scores = self._all_scores(X, self.predict_proba(X), seed + 1)
        return of_true_class(scores, self._positions(X, y))

    def _sets(self, X: Any, probabilities: Floats, thresholds: Any) -> Sets:
        sets = self._all_scores(X, probabilities, self.seed_) <= thresholds
        return with_top_class(sets, probabilities) if self.include_top else sets


class WeightedConformalClassifier(Weighted, SplitClassifier):
    """Prediction sets under covariate shift.

    Guarantee: with the true density ratio, a set holds its target row's label with probability at
    least 1 - alpha. An estimated ratio gives no finite-sample guarantee.

    Assumptions: as for `WeightedConformalRegressor`; and the model knows every class.

    Args:
        estimator: Any scikit-learn classifier or pipeline with `predict_proba`.
        alpha: The miss rate.
        density_ratio: None, a function from rows to weights, or an estimator of the ratio.
        prefit: Use the estimator as it is.
        conformity_score: "probability" is 1 - p, which gives the smallest sets. "adaptive" is the
            randomised mass of the more likely classes, which spreads coverage more evenly.
        include_top: Always add the most likely class, so that no set is empty.
        random_state: Seeds the adaptive score, and the estimator and the ratio if unseeded.

    Examples:
        >>> from sklearn.dummy import DummyClassifier
        >>> model = WeightedConformalClassifier(DummyClassifier(), alpha=0.25)
        >>> model = model.fit([[0]] * 6, ["ant", "bee", "bee", "cat", "cat", "cat"])
        >>> sets = model.conformalize([[0]] * 3, ["bee", "cat", "cat"]).predict_set([[0]])
        >>> model.classes_[sets[0]].tolist()
        ['bee', 'cat']
    """

    def __init__(
        self,
        estimator: Any,
        alpha: float = 0.1,
        density_ratio: Any = None,
        prefit: bool = False,
        conformity_score: str = "probability",
        include_top: bool = False,
        random_state: Any = None,
    ) -> None:
        self.estimator = estimator
        self.alpha = alpha
        self.density_ratio = density_ratio
        self.prefit = prefit
        self.conformity_score = conformity_score
        self.include_top = include_top
        self.random_state = random_state

    def conformalize(self, X: Any, y: Any, X_target: Any = None) -> Self:
        """Score and weight the calibration rows. An estimated ratio needs the rows `X_target`."""
        check_levels(self.alpha)
        scores = self._calibration_scores(X, y, seed := self._new_seed())
        return self._keep(X, scores_=scores, seed_=seed, **self._weighted(X, X_target))

    def predict_set(self, X: Any, alpha: Any = None) -> Sets:
        """Booleans of shape (n, classes), with columns in the order of `classes_`.

        `alpha` overrides the estimator's. With k values of it, the shape is (n, classes, k).
        """
        test_weights, probabilities = self.weights(X), self.predict_proba(X)

        def sets(level: float) -> Sets:
            thresholds = conformal_threshold(self.scores_, level, self.weights_, test_weights)
            return self._sets(X, probabilities, thresholds[:, None])

        return for_each_level(self._levels(alpha), sets)

    def _covers(self, X: Any, y: Any, alpha: float) -> Any:
        return in_sets(self.predict_set(X, alpha), self.classes_, y)
