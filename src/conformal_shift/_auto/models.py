"""The predictive models, and the choice among them."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from sklearn import ensemble
from sklearn.dummy import DummyClassifier
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.model_selection import KFold
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from conformal_shift._auto.features import Matrix
from conformal_shift._auto.preprocessing import encoder, with_low_gaps
from conformal_shift._auto.sampling import in_batches
from conformal_shift._core.checks import Floats
from conformal_shift._tables.table import Mask, Rows

MOST_ROWS = {"linear": 100_000, "trees": 20_000, "boosting": 1_000_000}
ROWS_TO_CHOOSE = 5_000
FOLDS = 3


@dataclass(frozen=True)
class Learner:
    """Fits a model by name to some of the rows of X. With `classes`, y holds their codes."""

    X: Matrix
    y: Floats
    categorical: Mask
    classes: int
    seed: int

    def choose(self, rows: Rows) -> str:
        """The model with the least cross-validated loss. `rows` are in random order."""
        if len(rows) < 2 * FOLDS:
            return "linear"
        # Extra trees are too slow for many rows, where boosting matches them.
        names = [name for name in MOST_ROWS if name != "trees" or len(rows) <= MOST_ROWS[name]]
        return min(names, key=lambda name: self._loss(name, rows[:ROWS_TO_CHOOSE]))

    def predict(self, name: str, training: Rows, rows: Rows) -> Floats:
        """Predictions for `rows`; or with classes, a probability for each."""
        training = training[: MOST_ROWS[name]]
        y = self.y[training]
        if not self.classes:
            model = self._regressor(name).fit(self.X[training], y - y.mean())
            return in_batches(model.predict, self.X, rows).astype(float) + y.mean()
        model = self._classifier(name) if np.ptp(y) else DummyClassifier()
        model.fit(self.X[training], y.astype(int))
        probabilities = np.zeros((len(rows), self.classes))
        probabilities[:, model.classes_] = in_batches(model.predict_proba, self.X, rows)
        return probabilities

    def _loss(self, name: str, rows: Rows) -> float:
        loss = 0.0
        for fit, rest in KFold(FOLDS).split(rows):
            predicted, y = self.predict(name, rows[fit], rows[rest]), self.y[rows[rest]]
            truth = np.eye(self.classes)[y.astype(int)] if self.classes else y
            loss += float(((predicted - truth) ** 2).sum())
        return loss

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
