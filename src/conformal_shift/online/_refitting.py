"""ACI on a stream of (x, y), refitting a model as it goes: Algorithm 1 of Park's slides."""

from abc import abstractmethod
from collections.abc import Sequence
from copy import copy, deepcopy
from dataclasses import asdict
from math import inf
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.base import clone
from sklearn.dummy import DummyClassifier
from sklearn.frozen import FrozenEstimator

from conformal_shift._core.checks import Floats, as_count, as_vector
from conformal_shift._core.intervals import around, covers
from conformal_shift._core.models import unseeded
from conformal_shift._core.rows import hits, in_sets
from conformal_shift._estimators.scores import predictions
from conformal_shift._trust.diagnostics import Diagnostics, diagnosis
from conformal_shift.online._aci import ACI
from conformal_shift.online._arguments import as_seed
from conformal_shift.online._history import History, plain
from conformal_shift.online._state import Method


class Refitting(Method):
    """Rounds count from t1. A round's split depends on the seed and its number alone."""

    def __init__(
        self,
        estimator: Any,
        alpha: float = 0.1,
        gamma: float = 0.005,
        start: int = 100,
        *,
        refit_every: int = 1,
        initial_alpha: float | None = None,
        seed: int = 0,
        random_state: Any = None,
    ) -> None:
        self._aci = aci = ACI(alpha, gamma, initial_alpha=initial_alpha, fixed=True)
        self.alpha, self.gamma, self.initial_alpha = aci.alpha, aci.gamma, aci.initial_alpha
        self.estimator, self.start = clone(estimator), as_count(start, "start", least=3)
        self.refit_every = as_count(refit_every, "refit_every")
        self.seed = as_seed(seed, random_state)
        self._history = History()
        self._fitted: tuple[int, Any] = (0, None)  # how many rows the model has seen, and itself

    @property
    def level(self) -> float:
        """alpha_t, the level of the coming round."""
        return self._aci.level

    @property
    def bound(self) -> float:
        """The most that |miss_rate - alpha| can be by now."""
        return self._aci.bound

    def threshold(self) -> float:
        """The coming round's threshold; inf while rows are only collected."""
        return inf if self._model() is None else self._aci.threshold()

    def update(self, X: Any, y: Any) -> None:
        """End the round with its true outcome. X holds the one row; more rows are more rounds."""
        self.run(X, np.atleast_1d(y))

    def run(self, X: Any, y: Any) -> Floats:
        """Play one round for each row, and return their thresholds."""
        rows, columns = self._history.checked(X)
        outcomes = self._outcomes(y, len(rows))
        # A fit may fail in any round, so the rounds are played on a copy.
        ahead = copy(self)
        ahead._aci = deepcopy(self._aci)
        ahead._history = History(columns, [*self._history.X], [*self._history.y])
        thresholds = [ahead._step(*pair) for pair in zip(rows, outcomes, strict=True)]
        if rows:
            vars(self).update(vars(ahead))
        return np.array(thresholds, dtype=float)

    def diagnose(self, X: Any, y: Any = None) -> Diagnostics:
        """Whether to trust the coming round's answers for the rows X, beside the rows so far."""
        history, rows = self._history, self._history.checked(X)[0]
        if not history.X:
            raise ValueError("there are no rows yet to compare with: call run or update first")
        return diagnosis(
            history.table(history.X),
            history.table(rows),
            self.alpha,
            weights=np.ones(len(history.X)),
            test_weights=np.ones(len(rows)),
            unbounded=np.full(len(rows), self.threshold() == inf),
            covered=hits(y, len(rows), lambda y: self._covers(X, y)),
            noun="sets" if hasattr(self, "classes") else "intervals",
            balancing=False,
        )

    @abstractmethod
    def _covers(self, X: Any, y: Any) -> Any: ...

    def _step(self, row: list[Any], outcome: Any) -> float:
        threshold, history = self.threshold(), self._history
        if (model := self._model()) is not None:
            self._aci.update(self._scores(model, history.table([row]), np.array([outcome]))[0])
            self.rounds, self.misses = self._aci.rounds, self._aci.misses
        history.X.append(row)
        history.y.append(outcome)
        return threshold

    def _model(self) -> Any:
        """The coming round's model, fitted when first needed; None before t1."""
        if len(self._history.y) < self.start - 1:
            return None
        n = len(self._history.y) - self.rounds % self.refit_every
        if self._fitted[0] != n:
            rng = np.random.default_rng([self.seed, n])
            train, calibration = np.array_split(rng.permutation(n), 2)
            model = self.estimator
            if not isinstance(model, FrozenEstimator):
                model = self._fit(_seeded(model, rng), *self._history.part(train))
            self._aci._calibrate(self._scores(model, *self._history.part(calibration)))
            self._fitted = (n, model)
        return self._fitted[1]

    def _fit(self, estimator: Any, X: Any, y: np.ndarray) -> Any:
        return estimator.fit(X, y)

    @abstractmethod
    def _outcomes(self, y: Any, length: int) -> list[Any]: ...

    @abstractmethod
    def _scores(self, model: Any, X: Any, y: np.ndarray) -> Floats: ...

    def _learned(self) -> dict[str, Any]:
        return {"level": self._aci._learned()["level"], "history": asdict(self._history)}

    def _restore(self, learned: dict[str, Any]) -> None:
        self._history = History(**deepcopy(learned["history"]))
        self._aci.rounds, self._aci.misses = self.rounds, self.misses
        self._aci._restore(self._aci._learned() | {"level": learned["level"]})


def _seeded(estimator: Any, rng: np.random.Generator) -> Any:
    """A copy with every unset random_state set, so that a reloaded stream fits the same models."""
    model, seeds = clone(estimator), {k: int(rng.integers(2**32)) for k in unseeded(estimator)}
    return model.set_params(**seeds) if seeds else model


class AdaptiveConformalRegressor(Refitting):
    """Intervals on a stream of (x, y), from any scikit-learn regressor.

    It only collects rows until round t1 = `start`. From then on it splits all past rows into
    random halves, fits on one, takes absolute residuals on the other, and plays their conformal
    1 - alpha_t quantile. The level moves as in `ACI`.

    Guarantee: that of `ACI`, over the rounds from t1 on.

    Assumptions: none on the stream. Memory, and the time of a refit, grow with its length.

    Args:
        estimator: Any regressor or pipeline. X is an array of numbers, or a DataFrame of numbers
            and text, with no missing values. It must fit any half of the rows and predict the
            other, so an encoder should ignore categories that it has not seen.
        alpha: As for `ACI`.
        gamma: As for `ACI`.
        initial_alpha: As for `ACI`.
        start: t1, the first round that is predicted.
        refit_every: Rounds from one split and fit to the next. The level moves every round.
        seed: The seed of the splits, and of every random_state that the estimator leaves unset.
        random_state: Another name for `seed`.

    Examples:
        >>> from sklearn.dummy import DummyRegressor
        >>> model = AdaptiveConformalRegressor(DummyRegressor(strategy="constant", constant=0))
        >>> _ = model.run(np.zeros((99, 1)), np.full(99, 2.0))
        >>> model.predict_interval([[0]])
        array([[-2.,  2.]])
        >>> model.update([[0]], 5.0)
        >>> model.level
        0.0955
    """

    def predict_interval(self, X: Any) -> Floats:
        """The coming round's interval for each row. It may be infinite; [nan, nan] if empty."""
        rows, model, q = self._history.checked(X)[0], self._model(), self.threshold()
        centre = np.zeros(len(rows))
        if model is not None:
            centre = predictions(model, self._history.table(rows))
        return around(centre, q)

    def _covers(self, X: Any, y: Any) -> Any:
        return covers(self.predict_interval(X), y.astype(float))

    def _outcomes(self, y: Any, length: int) -> list[Any]:
        return as_vector(y, "y", length, finite=True).tolist()

    def _scores(self, model: Any, X: Any, y: np.ndarray) -> Floats:
        return np.abs(y - predictions(model, X))


class AdaptiveConformalClassifier(Refitting):
    """Sets of labels on a stream of (x, y), from any classifier with `predict_proba`.

    It works as `AdaptiveConformalRegressor` does, with the score 1 - p(y | x). A class that the
    training half lacks has probability 0.

    Guarantee: that of `ACI`, over the rounds from t1 on.

    Assumptions: every label is one of `classes`.

    Args:
        classes: All possible labels, in the order of the sets' columns.

    Examples:
        >>> from sklearn.tree import DecisionTreeClassifier
        >>> model = AdaptiveConformalClassifier(DecisionTreeClassifier(), ["ant", "bee", "cat"])
        >>> _ = model.run([[0], [1]] * 50, ["ant", "cat"] * 50)
        >>> model.predict_set([[1]])
        array([[False, False,  True]])
    """

    def __init__(
        self,
        estimator: Any,
        classes: Sequence[Any],
        alpha: float = 0.1,
        gamma: float = 0.005,
        start: int = 100,
        *,
        refit_every: int = 1,
        initial_alpha: float | None = None,
        seed: int = 0,
        random_state: Any = None,
    ) -> None:
        options: Any = {"refit_every": refit_every, "initial_alpha": initial_alpha}
        super().__init__(
            estimator, alpha, gamma, start, **options, seed=as_seed(seed, random_state)
        )
        if not hasattr(estimator, "predict_proba"):
            raise ValueError(f"estimator must have predict_proba, which {estimator!r} lacks")
        self.classes = plain(classes, "classes")
        self._places = {label: place for place, label in enumerate(self.classes)}
        if not 2 <= len(self._places) == len(self.classes):
            raise ValueError(f"classes must be two or more distinct labels, not {classes!r}")
        if len({isinstance(label, str) for label in self.classes}) > 1:
            raise ValueError(f"classes must be all text or all numbers, not {classes!r}")

    def predict_set(self, X: Any) -> NDArray[np.bool_]:
        """The coming round's set for each row: a true or false for each of `classes`."""
        rows, model = self._history.checked(X)[0], self._model()
        if model is None:
            return np.ones((len(rows), len(self.classes)), bool)
        return self._label_scores(model, self._history.table(rows)) <= self.threshold()

    def _covers(self, X: Any, y: Any) -> Any:
        return in_sets(self.predict_set(X), self.classes, y)

    def _outcomes(self, y: Any, length: int) -> list[Any]:
        if np.shape(y) != (length,):
            raise ValueError(f"y must hold one label for each of {length} rows")
        labels = plain(y, "y")
        if unknown := [label for label in labels if label not in self._places]:
            raise ValueError(f"y holds {unknown[0]!r}, which is not among {self.classes}")
        return labels

    def _fit(self, estimator: Any, X: Any, y: np.ndarray) -> Any:
        # Many classifiers refuse a single class, which would stall the stream for good.
        return (estimator if len(set(y)) > 1 else DummyClassifier()).fit(X, y)

    def _label_scores(self, model: Any, X: Any) -> Floats:
        scores = np.ones((len(X), len(self.classes)))
        scores[:, self._columns(model.classes_)] -= model.predict_proba(X)
        return scores

    def _scores(self, model: Any, X: Any, y: np.ndarray) -> Floats:
        return self._label_scores(model, X)[np.arange(len(y)), self._columns(y)]

    def _columns(self, labels: np.ndarray) -> list[int]:
        return [self._places[label] for label in labels.tolist()]
