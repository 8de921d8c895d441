"""The predictive models, and their cross-fitted blend."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
from joblib import Parallel, delayed
from scipy.optimize import nnls
from sklearn import ensemble
from sklearn.dummy import DummyClassifier, DummyRegressor
from sklearn.linear_model import LogisticRegression, RidgeCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from threadpoolctl import threadpool_limits

from conformal_shift._core.checks import Floats
from conformal_shift._ratios.encoding import MOST_LEVELS, Matrix, encoder, with_low_gaps
from conformal_shift._tables.table import Mask, Rows

MOST_ROWS = {"linear": 50_000, "trees": 20_000, "boosting": 1_000_000}
MOST_BOOSTED_CLASSES = 10  # boosting grows a tree for each class in each round
BATCH = 50_000


def in_threads(function: Callable[[Any], Any], items: Iterable[Any]) -> list[Any]:
    def alone(item: Any) -> Any:
        with threadpool_limits(1, "openmp"):  # OpenMP's limit is one for each thread
            return function(item)

    return Parallel(-1, require="sharedmem")(map(delayed(alone), items))


def in_batches(function: Callable[[Matrix], Floats], X: Matrix) -> Floats:
    if len(X) <= BATCH:
        return function(X)
    return np.concatenate(in_threads(function, (X[i : i + BATCH] for i in range(0, len(X), BATCH))))


class Ordered:
    """For trees: a category becomes its rows' mean response, and a gap goes below all values."""

    def __init__(self, X: Matrix, y: Floats, categorical: Mask) -> None:
        self.means, self.low = {}, np.nan_to_num(X).min(axis=0) - 1
        for place in np.flatnonzero(categorical):
            codes, size = X[:, place].astype(int), MOST_LEVELS + 1
            shrunk = np.bincount(codes, minlength=size) + 10  # as if ten more rows had the mean
            self.means[place] = np.bincount(codes, y - y.mean(), size) / shrunk / (y.std() or 1)

    def __call__(self, X: Matrix) -> Matrix:
        X = np.where(np.isnan(X), self.low, X)
        for place, means in self.means.items():
            X[:, place] = means[X[:, place].astype(int)]
        return X


@dataclass
class Member:
    """One model. With `classes`, y holds their codes."""

    name: str
    categorical: Mask
    classes: int
    seed: int

    def fit(self, X: Matrix, y: Floats) -> "Member":
        rows = np.random.default_rng(self.seed).permutation(len(y))[: MOST_ROWS[self.name]]
        X, y = X[rows], y[rows]
        self.ordered = Ordered(X, y, self.categorical) if self.name == "trees" else None
        self.centre, self.scale = (
            (0.0, 1.0) if self.classes else (float(y.mean()), float(y.std()) or 1.0)
        )
        model = self._classifier(X, y) if self.classes else self._regressor(X)
        outcome = y.astype(int) if self.classes else (y - self.centre) / self.scale
        self.model = model.fit(self._rows(X), outcome)
        return self

    def predict(self, X: Matrix) -> Floats:
        """Each class's probability; or the prediction, and how much the trees disagree on it."""
        X, found = self._rows(X), np.zeros((len(X), self.classes or 2))
        if self.classes:
            found[:, self.model.classes_] = self.model.predict_proba(X)
            return found
        parts = self.model.estimators_ if self.name == "trees" else [self.model]
        each = np.array([part.predict(X) for part in parts], float) * self.scale
        return np.column_stack([each.mean(axis=0) + self.centre, each.std(axis=0)])

    def _rows(self, X: Matrix) -> Matrix:
        return self.ordered(X) if self.ordered else X

    def _regressor(self, X: Matrix) -> Any:
        if self.name == "linear":
            ridge = RidgeCV(np.logspace(-1, 4, 11)) if len(X) > 2 else DummyRegressor()
            return make_pipeline(encoder(self.categorical, StandardScaler()), ridge)
        if self.name == "trees":
            return ensemble.ExtraTreesRegressor(**self._trees(X))
        return self._boosting(ensemble.HistGradientBoostingRegressor, X, rounds=100)

    def _classifier(self, X: Matrix, y: Floats) -> Any:
        if not np.ptp(y):
            return DummyClassifier()
        if self.name == "linear":
            linear = LogisticRegression(max_iter=300)
            return make_pipeline(encoder(self.categorical, StandardScaler()), linear)
        if self.name == "trees":
            return ensemble.ExtraTreesClassifier(**self._trees(X) | {"min_samples_leaf": 3})
        return self._boosting(ensemble.HistGradientBoostingClassifier, X, rounds=40)

    def _trees(self, X: Matrix) -> dict[str, Any]:
        """Few, since the folds' forests are averaged."""
        return {
            "n_estimators": 30,
            "min_samples_leaf": 1 + len(X) // 1500,
            "max_features": min(X.shape[1], max(12, X.shape[1] // 4)),
            "random_state": self.seed,
        }

    def _boosting(self, kind: Any, X: Matrix, rounds: int) -> Any:
        large = len(X) > MOST_ROWS["trees"]
        trees = kind(
            max_iter=rounds * (1 + large),
            max_leaf_nodes=31 if large else 12,
            max_bins=255 if large else MOST_LEVELS + 1,
            categorical_features=self.categorical,
            early_stopping=False,  # its own split fails on a class with a single row
            l2_regularization=1.0,
            random_state=self.seed,
        )
        return with_low_gaps(trees)


class Blend:
    """For each fold, the models that left it out; and their weights, from the held-out errors.

    Rows of fold -1 are never left out.
    """

    def __init__(
        self,
        model: str,
        X: Matrix,
        y: Floats,
        folds: Rows,
        categorical: Mask,
        classes: int,
        seed: int,
    ) -> None:
        self.names = _names(len(y), classes) if model == "auto" else [model]
        self.classes, self.folds = classes, folds

        def fit(job: tuple[int, int]) -> Member:
            seen, name = folds != job[0], self.names[job[1]]
            return Member(name, categorical, classes, (seed + job[0]) % 2**32).fit(X[seen], y[seen])

        shape = folds.max() + 1, len(self.names)
        self.members = np.reshape(np.array(in_threads(fit, np.ndindex(shape)), object), shape)
        self.rows = np.flatnonzero(folds >= 0)
        each = self._each(X[self.rows], self.rows)
        truth = np.eye(classes)[y[self.rows].astype(int)] if classes else y[self.rows, None]
        self.shares = _best_shares((each[:, :, : truth.shape[1]] - truth).reshape(len(each), -1))
        self.held_out = self._blended(each)

    def describe(self, X: Matrix, rows: Rows | None = None) -> Floats:
        """Probabilities; or the prediction, the trees' disagreement, and each model's departure.

        If X stands in for the labelled `rows`, only the models that left those out are asked.
        """
        return self._blended(self._each(X, rows))

    def _each(self, X: Matrix, rows: Rows | None) -> Floats:
        def predict(fold: int) -> tuple[Any, Floats]:
            asked = np.arange(len(X)) if rows is None else np.flatnonzero(self.folds[rows] == fold)
            members = self.members[fold] if len(asked) else ()
            return asked, np.array([member.predict(X[asked]) for member in members])

        found = np.zeros((len(self.names), len(X), self.classes or 2))
        for asked, each in in_threads(predict, range(len(self.members))):
            if len(asked):
                found[:, asked] += each
        return found / len(self.members) if rows is None else found

    def _blended(self, each: Floats) -> Floats:
        blend = (self.shares[:, None, None] * each).sum(axis=0)
        if self.classes:
            return blend
        return np.column_stack(
            [blend[:, 0], each[:, :, 1].max(axis=0), *each[:, :, 0] - blend[:, 0]]
        )


def _names(rows: int, classes: int) -> list[str]:
    """Extra trees are too slow for many rows, where boosting matches them."""
    if rows > MOST_ROWS["trees"]:
        return ["linear", "boosting"]
    return ["linear", "trees", "boosting"][: 2 if classes > MOST_BOOSTED_CLASSES else 3]


def _best_shares(errors: Floats) -> Floats:
    """Not negative, with sum 1, and the least squared error: NNLS gives them up to their scale."""
    scaled = errors.T / (np.linalg.norm(errors) or 1)
    shares = nnls(np.vstack([scaled, np.ones(len(errors))]), np.append(np.zeros(len(scaled)), 1))[0]
    return shares / shares.sum()
