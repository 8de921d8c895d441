"""The predictive models, and the choice among them."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from sklearn import ensemble
from sklearn.dummy import DummyClassifier
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.model_selection import KFold
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from conformal_shift._core.checks import Floats
from conformal_shift._ratios.encoding import Matrix, encoder, with_low_gaps
from conformal_shift._tables.table import Mask

MOST_ROWS = {"linear": 100_000, "trees": 20_000, "boosting": 1_000_000}
ROWS_TO_CHOOSE = 5_000
FOLDS = 3
BATCH = 50_000


def in_batches(function: Callable[[Matrix], Floats], X: Matrix) -> Floats:
    return np.concatenate([function(X[i : i + BATCH]) for i in range(0, len(X), BATCH)])


@dataclass(frozen=True)
class Fitted:
    model: Any
    classes: int
    centre: float = 0.0

    def predict(self, X: Matrix) -> Floats:
        """A column of predictions; or with classes, one of probabilities for each."""
        if not self.classes:
            return in_batches(self.model.predict, X).astype(float)[:, None] + self.centre
        probabilities = np.zeros((len(X), self.classes))
        probabilities[:, self.model.classes_] = in_batches(self.model.predict_proba, X)
        return probabilities


@dataclass(frozen=True)
class Learner:
    """Fits a model by name to rows in random order. With `classes`, y holds their codes."""

    categorical: Mask
    classes: int
    seed: int

    def choose(self, X: Matrix, y: Floats) -> str:
        """The model with the least cross-validated loss."""
        if len(y) < 2 * FOLDS:
            return "linear"
        # Extra trees are too slow for many rows, where boosting matches them.
        names = [name for name in MOST_ROWS if name != "trees" or len(y) <= MOST_ROWS[name]]
        return min(names, key=lambda name: self._loss(name, X[:ROWS_TO_CHOOSE], y[:ROWS_TO_CHOOSE]))

    def fit(self, name: str, X: Matrix, y: Floats) -> Fitted:
        X, y = X[: MOST_ROWS[name]], y[: MOST_ROWS[name]]
        if not self.classes:
            return Fitted(self._regressor(name).fit(X, y - y.mean()), 0, y.mean())
        model = self._classifier(name) if np.ptp(y) else DummyClassifier()
        return Fitted(model.fit(X, y.astype(int)), self.classes)

    def _loss(self, name: str, X: Matrix, y: Floats) -> float:
        truth = np.eye(self.classes)[y.astype(int)] if self.classes else y[:, None]
        return sum(
            ((self.fit(name, X[fit], y[fit]).predict(X[rest]) - truth[rest]) ** 2).sum()
            for fit, rest in KFold(FOLDS).split(y)
        )

    def _regressor(self, name: str) -> Any:
        if name == "linear":
            return make_pipeline(encoder(self.categorical, StandardScaler()), Ridge())
        if name == "trees":
            trees = ensemble.ExtraTreesRegressor(random_state=self.seed)
            return make_pipeline(encoder(self.categorical), trees)
        return self._boosting(ensemble.HistGradientBoostingRegressor, rounds=200)

    def _classifier(self, name: str) -> Any:
        if name == "linear":
            linear = LogisticRegression(max_iter=300)
            return make_pipeline(encoder(self.categorical, StandardScaler()), linear)
        if name == "trees":
            trees = ensemble.ExtraTreesClassifier(min_samples_leaf=2, random_state=self.seed)
            return make_pipeline(encoder(self.categorical), trees)
        return self._boosting(ensemble.HistGradientBoostingClassifier, rounds=60)

    def _boosting(self, kind: Any, rounds: int) -> Any:
        trees = kind(
            max_iter=rounds,
            categorical_features=self.categorical,
            early_stopping=False,  # its own split fails on a class with a single row
            l2_regularization=1.0,
            random_state=self.seed,
        )
        return with_low_gaps(trees)
