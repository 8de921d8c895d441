"""PAC intervals and sets around any scikit-learn model."""

from collections.abc import Callable
from typing import Any, Self

import numpy as np
from sklearn.utils import _safe_indexing, check_random_state

from conformal_shift._core.checks import Floats
from conformal_shift._core.pac_threshold import pac_threshold
from conformal_shift._core.rows import count
from conformal_shift._estimators.classifier import Sets, SplitClassifier
from conformal_shift._estimators.regressor import SplitRegressor
from conformal_shift._estimators.scores import predictions
from conformal_shift._estimators.weighted import Ratio, fitted_ratio, is_estimated, weights_of

SET_ASIDE = 0.3  # of the rows, to fit a ratio and its bins on


class PAC:
    """The calibration that both estimators share."""

    epsilon: float
    delta: float
    method: str
    density_ratio: Any
    max_weight: float | None
    bins: int
    slack: float
    random_state: Any
    _check_conformalized: Callable[[], None]

    def weights(self, X: Any) -> Floats:
        """The density ratio at each row, on the scale of the calibration rows' `weights_`."""
        self._check_conformalized()
        return weights_of(self.ratio_, X)

    def _calibrate(self, scores: Floats, X: Any, X_target: Any) -> None:
        method, rng = self._method(), check_random_state(self.random_state)
        binned, estimated = method in ("ps-m", "ps-w"), is_estimated(self.density_ratio)
        if X_target is None and (binned or estimated):
            raise ValueError(f"{method} with this density_ratio needs X_target, unlabelled rows")
        # The bounds hold for a ratio and bins that were fixed before the rows that they count.
        aside, kept = _divide(len(scores), SET_ASIDE if binned or estimated else 0, rng)
        X_fit = None
        if estimated:
            X_fit, X_target = (
                _safe_indexing(X_target, i) for i in _divide(count(X_target), SET_ASIDE, rng)
            )
        ratio: Ratio = fitted_ratio(
            self.density_ratio, _safe_indexing(X, aside) if estimated else X, X_fit
        )
        w = weights_of(ratio, X)
        target_w = np.zeros(0) if X_target is None else weights_of(ratio, X_target)
        seen = max(w.max(), target_w.max(initial=0))
        bound = self.max_weight or (max(seen / w.mean(), 1) if method == "ps-c" else seen)
        self.threshold_ = pac_threshold(
            scores[kept],
            self.epsilon,
            self.delta,
            method,
            weights=w[kept],
            max_weight=bound,
            target_weights=target_w,
            training_weights=w[aside],
            bins=self.bins,
            slack=self.slack,
            random_state=rng.randint(2**31),
        )
        self.scores_, self.ratio_, self.weights_ = scores[kept], ratio, w[kept]

    def _method(self) -> str:
        if self.max_weight is not None and not self.max_weight > 0:
            raise ValueError(f"max_weight must be positive, not {self.max_weight!r}")
        if self.method != "auto":
            bound_is_enough = self.method == "ps-c" and self.max_weight is not None
            if self.density_ratio is None and self.method != "ps" and not bound_is_enough:
                raise ValueError(f"method {self.method!r} needs a density_ratio")
            return self.method
        if self.density_ratio is None:
            return "ps" if self.max_weight is None else "ps-c"
        return "ps-w" if self.max_weight is None else "ps-r"


def _divide(n: int, share: float, rng: np.random.RandomState) -> list[np.ndarray]:
    return np.split(rng.permutation(n), [round(share * n)])


class PACRegressor(PAC, SplitRegressor):
    """Intervals whose target miss rate is at most epsilon, with confidence 1 - delta.

    Guarantee and assumptions: those of `pac_threshold`. With an estimated ratio, or with no
    `max_weight`, "ps-c" and "ps-r" take the largest weight seen as the bound and lose their
    guarantee. To fit a ratio or choose bins, 30% of the rows are set aside, so the ratio must be
    able to weight unseen rows, which `ForestRatio` cannot.

    Args:
        estimator: Any scikit-learn regressor or pipeline.
        epsilon: The miss rate to stay under.
        delta: The chance of failing to.
        method: One of `pac_threshold`'s. "auto" is "ps" given nothing else, "ps-c" given
            `max_weight`, "ps-w" given `density_ratio`, and "ps-r" given both.
        density_ratio: None, a function from rows to weights, or an estimator of the ratio.
        max_weight: A bound on the density ratio.
        bins: As in `pac_threshold`.
        slack: As in `pac_threshold`.
        prefit: Use the estimator as it is.
        conformity_score: As in `WeightedConformalRegressor`.
        random_state: Seeds the setting aside and the rejection sampling.

    Examples:
        >>> from sklearn.dummy import DummyRegressor
        >>> model = PACRegressor(DummyRegressor(), epsilon=0.1, delta=0.05).fit([[0]], [0])
        >>> model.conformalize([[0]] * 100, range(1, 101)).predict_interval([[0]])
        array([[-96.,  96.]])
    """

    def __init__(
        self,
        estimator: Any,
        epsilon: float = 0.1,
        delta: float = 0.05,
        method: str = "auto",
        density_ratio: Any = None,
        max_weight: float | None = None,
        bins: int = 10,
        slack: float = 0.001,
        prefit: bool = False,
        conformity_score: Any = None,
        random_state: Any = None,
    ) -> None:
        self.estimator, self.prefit, self.conformity_score = estimator, prefit, conformity_score
        self.epsilon, self.delta, self.method = epsilon, delta, method
        self.density_ratio, self.max_weight = density_ratio, max_weight
        self.bins, self.slack, self.random_state = bins, slack, random_state

    def conformalize(self, X: Any, y: Any, X_target: Any = None) -> Self:
        """Find `threshold_`. Bins and an estimated ratio need the rows `X_target`."""
        self._calibrate(self._calibration_scores(X, y), X, X_target)
        return self

    def predict_interval(self, X: Any) -> Floats:
        """Closed intervals, of shape (n, 2); infinite if the rows were too few."""
        self._check_conformalized()
        thresholds = np.full(count(X), self.threshold_)
        return self._intervals(X, predictions(self._model(), X), thresholds)


class PACClassifier(PAC, SplitClassifier):
    """Sets whose target miss rate is at most epsilon, with confidence 1 - delta.

    Guarantee and assumptions: as for `PACRegressor`, whose arguments it shares.
    `conformity_score` and `include_top` are as in `WeightedConformalClassifier`.

    Examples:
        >>> from sklearn.dummy import DummyClassifier
        >>> model = PACClassifier(DummyClassifier()).fit([[0]] * 3, list("aab"))
        >>> model.conformalize([[0]] * 100, ["a"] * 96 + ["b"] * 4).predict_set([[0]])
        array([[ True, False]])
    """

    def __init__(
        self,
        estimator: Any,
        epsilon: float = 0.1,
        delta: float = 0.05,
        method: str = "auto",
        density_ratio: Any = None,
        max_weight: float | None = None,
        bins: int = 10,
        slack: float = 0.001,
        prefit: bool = False,
        conformity_score: str = "probability",
        include_top: bool = False,
        random_state: Any = None,
    ) -> None:
        self.estimator, self.prefit, self.conformity_score = estimator, prefit, conformity_score
        self.epsilon, self.delta, self.method = epsilon, delta, method
        self.density_ratio, self.max_weight, self.include_top = (
            density_ratio,
            max_weight,
            include_top,
        )
        self.bins, self.slack, self.random_state = bins, slack, random_state

    def conformalize(self, X: Any, y: Any, X_target: Any = None) -> Self:
        """Find `threshold_`. Bins and an estimated ratio need the rows `X_target`."""
        self._calibrate(self._calibration_scores(X, y, seed := self._new_seed()), X, X_target)
        self.seed_ = seed
        return self

    def predict_set(self, X: Any) -> Sets:
        """Booleans of shape (n, classes), with columns in the order of `classes_`."""
        self._check_conformalized()
        return self._sets(X, self.predict_proba(X), self.threshold_)
