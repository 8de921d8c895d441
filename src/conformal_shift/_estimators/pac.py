"""PAC intervals and sets around any scikit-learn model."""

from typing import Any, Self

import numpy as np
from sklearn.utils import _safe_indexing, check_random_state

from conformal_shift._core.checks import Floats
from conformal_shift._core.intervals import covers
from conformal_shift._core.pac_threshold import pac_threshold
from conformal_shift._core.rows import count, in_sets
from conformal_shift._estimators.classifier import Sets, SplitClassifier
from conformal_shift._estimators.regressor import SplitRegressor
from conformal_shift._estimators.scores import predictions
from conformal_shift._estimators.weighted import (
    Weighted,
    fitted_ratio,
    is_estimated,
    warn_if_unused,
    weights_of,
)

SET_ASIDE = 0.3  # of the rows, to fit a ratio and its bins on


class PAC(Weighted):
    """The calibration that both estimators share."""

    epsilon: float
    delta: float
    method: str
    max_weight: float | None
    bins: int
    slack: float
    threshold_: float

    def _levels(self, alpha: Any) -> Any:
        if alpha is not None:
            raise ValueError("a PAC estimator is calibrated for its epsilon alone: give no alpha")
        return self.epsilon

    def _evidence(self, X: Any, alpha: float) -> dict[str, Any]:
        unbounded = np.full(count(X), self.threshold_ == np.inf)
        weights = {"weights": self.weights_, "test_weights": self.weights(X)}
        return weights | {
            "unbounded": unbounded,
            "pac": True,
            "balancing": self._method() != "ps-c",
        }

    def _calibrate(self, scores: Floats, X: Any, X_target: Any, held_out: Any) -> dict[str, Any]:
        method, rng = self._method(), check_random_state(self.random_state)
        binned, estimated = method in ("ps-m", "ps-w"), is_estimated(self.density_ratio)
        if X_target is None and (binned or estimated):
            raise ValueError(f"{method} with this density_ratio needs X_target, unlabelled rows")
        if method == "ps" or self.density_ratio is None:
            warn_if_unused(X_target, f"the method {method!r} here has no weights to estimate")
        # The bounds hold for a ratio and bins that were fixed before the rows that they count.
        share = SET_ASIDE if (binned or estimated) and held_out is None else 0
        aside, kept = _divide(len(scores), share, rng)
        X_aside, X_fit = _safe_indexing(X, aside) if share else held_out, None
        if estimated:
            X_fit, X_target = (
                _safe_indexing(X_target, i) for i in _divide(count(X_target), SET_ASIDE, rng)
            )
        ratio = fitted_ratio(self.density_ratio, X_aside, X_fit, self.random_state)
        w = weights_of(ratio, X)
        target_w = np.zeros(0) if X_target is None else weights_of(ratio, X_target)
        seen = max(w.max(), target_w.max(initial=0))
        bound = self.max_weight or (max(seen / w.mean(), 1) if method == "ps-c" else seen)
        threshold = pac_threshold(
            scores[kept],
            self.epsilon,
            self.delta,
            method,
            weights=w[kept],
            max_weight=bound,
            target_weights=target_w,
            training_weights=w[aside] if held_out is None else weights_of(ratio, held_out),
            bins=self.bins,
            slack=self.slack,
            random_state=rng.randint(2**31),
        )
        found = {"threshold_": threshold, "scores_": scores[kept], "weights_": w[kept]}
        return found | {"ratio_": ratio, "source_": _safe_indexing(X, kept)}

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

    def conformalize(self, X: Any, y: Any, X_target: Any = None, *, held_out: Any = None) -> Self:
        """Find `threshold_`. Bins and an estimated ratio need the rows `X_target`.

        They are fitted on other source rows `held_out`, if given, and none of X is set aside.
        """
        return self._keep(
            X, **self._calibrate(self._calibration_scores(X, y), X, X_target, held_out)
        )

    def predict_interval(self, X: Any) -> Floats:
        """Closed intervals, of shape (n, 2); infinite if the rows were too few."""
        self._check_conformalized()
        thresholds = np.full(count(X), self.threshold_)
        return self._intervals(X, predictions(self._model(), X), thresholds)

    def _covers(self, X: Any, y: Any, alpha: float) -> Any:
        return covers(self.predict_interval(X), y.astype(float))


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
        self.density_ratio, self.max_weight = density_ratio, max_weight
        self.include_top = include_top
        self.bins, self.slack, self.random_state = bins, slack, random_state

    def conformalize(self, X: Any, y: Any, X_target: Any = None, *, held_out: Any = None) -> Self:
        """Find `threshold_`, as `PACRegressor` does."""
        scores = self._calibration_scores(X, y, seed := self._new_seed())
        return self._keep(X, seed_=seed, **self._calibrate(scores, X, X_target, held_out))

    def predict_set(self, X: Any) -> Sets:
        """Booleans of shape (n, classes), with columns in the order of `classes_`."""
        self._check_conformalized()
        return self._sets(X, self.predict_proba(X), self.threshold_)

    def _covers(self, X: Any, y: Any, alpha: float) -> Any:
        return in_sets(self.predict_set(X), self.classes_, y)
