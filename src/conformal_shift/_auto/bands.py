"""How far below and above a prediction the response may lie, row by row.

A band is (centre, down, up), and y scores max((centre - y) / down, (y - centre) / up).
"""

from typing import Any

import numpy as np
from scipy.stats import skew
from sklearn.tree import DecisionTreeRegressor

from conformal_shift._auto.models import Member, Ordered
from conformal_shift._core.checks import Floats
from conformal_shift._core.intervals import around
from conformal_shift._estimators.scores import AbsoluteResidual
from conformal_shift._ratios.encoding import Matrix
from conformal_shift._tables.table import Mask, Rows
from conformal_shift.metrics import interval_score

SCORES = ("absolute", "normalised", "quantile")
SHAPE = 0.1  # bands are learned at this level and scaled to any other, so that intervals nest
TREES, MOST_ROWS = 60, 20_000
FLOOR = 0.05  # of the mean error, so that no band has a side of length 0
CENTRE, DOWN, UP = 1, 2, 3  # a described row holds the prediction, and then its band


class Sided(AbsoluteResidual):
    def scores(self, X: Any, y: Floats, prediction: Floats) -> Floats:
        return np.maximum((X[:, CENTRE] - y) / X[:, DOWN], (y - X[:, CENTRE]) / X[:, UP])

    def interval(self, X: Any, prediction: Floats, threshold: Floats) -> tuple[Floats, Floats]:
        below, above = (np.where(X[:, s] == 1, 1, X[:, s] * (1 + 1e-15)) for s in (DOWN, UP))
        centre = X[:, CENTRE]
        return around(centre, threshold * below)[:, 0], around(centre, threshold * above)[:, 1]


def band(score: str, prediction: Floats, spreads: Floats) -> Floats:
    """Described rows, from the residuals' mean size, low quantile, median and high quantile."""
    size, low, middle, high = spreads.T
    centre, down, up = {
        "absolute": (prediction, np.ones(len(size)), np.ones(len(size))),
        "normalised": (prediction, size, size),
        "quantile": (prediction + middle, middle - low, high - middle),
    }[score]
    return np.column_stack([prediction, centre, down, up])


def reach(Z: Floats, y: Floats) -> float:
    return float(np.quantile(Sided().scores(Z, y, Z[:, 0]), 1 - SHAPE)) or 1e-9


def calibrated(Z: Floats, y: Floats) -> Floats:
    """The intervals that hold a share 1 - SHAPE of these very rows: enough to compare bands by."""
    q = reach(Z, y)
    return np.column_stack([Z[:, CENTRE] - q * Z[:, DOWN], Z[:, CENTRE] + q * Z[:, UP]])


class ResidualForest:
    """A quantile forest on held-out residuals. Each tree sees half of the groups of rows."""

    def __init__(self, X: Matrix, r: Floats, groups: Rows, categorical: Mask, seed: int) -> None:
        rng, self.floor = np.random.default_rng(seed), FLOOR * np.abs(r).mean() or 1.0
        self.ordered = Ordered(X, np.abs(r), categorical)
        X, chance = self.ordered(X), min(0.5, MOST_ROWS / 2 / len(r))
        tamed = np.clip(r, *np.quantile(r, [0.02, 0.98])) / self.floor  # outliers choose no split
        self.groups, self.trees, self.leaves = groups, [], []
        self.seen = rng.random((TREES, groups.max() + 1), np.float32) < chance
        self.seen[np.arange(TREES), rng.choice(groups, TREES)] = True
        for rows in self.seen[:, groups]:
            leaf = max(20, int(np.sqrt(rows.sum())))
            tree = DecisionTreeRegressor(
                min_samples_leaf=leaf, max_features=0.35, random_state=rng.integers(2**31)
            )
            self.trees.append(tree.fit(X[rows], np.column_stack([tamed / 2, np.abs(tamed)])[rows]))
            self.leaves.append(_by_leaf(tree.apply(X[rows]), r[rows]))

    def spreads(self, X: Matrix, rows: Rows | None = None) -> Floats:
        """The mean over the trees; if X stands in for `rows`, over those that did not see them."""
        X, total, count = self.ordered(X), np.zeros((len(X), 4)), np.zeros((len(X), 1))
        for tree, leaves, seen in zip(self.trees, self.leaves, self.seen, strict=True):
            asked = 1 if rows is None else ~seen[self.groups[rows], None]
            total += leaves[tree.apply(X, check_input=False)] * asked
            count += asked
        return total / np.maximum(count, 1) + np.array([1, -1, 0, 1]) * self.floor


def _by_leaf(leaves: Rows, r: Floats) -> Floats:
    order, counts = np.lexsort([r, leaves]), np.bincount(leaves)
    places = np.cumsum(counts) - counts + np.outer([SHAPE / 2, 0.5, 1 - SHAPE / 2], counts) - 0.5
    places = np.clip(places, np.cumsum(counts) - counts, np.cumsum(counts) - 1)
    size = np.bincount(leaves, np.abs(r)) / np.maximum(counts, 1)
    return np.column_stack([size, *np.interp(places, np.arange(len(r)), r[order])])


def to_scale(y: Floats, unit: float | None) -> Floats:
    """Far above `unit` this is a log, and unlike a log it takes 0 and less."""
    return y if unit is None else np.arcsinh(y / unit)


def from_scale(t: Floats, unit: float | None) -> Floats:
    with np.errstate(over="ignore"):
        return t if unit is None else unit * np.sinh(t)


def log_unit(X: Matrix, y: Floats, folds: Rows, categorical: Mask, seed: int) -> float | None:
    """The unit of a log scale, if intervals of one length do better on it than on the plain one."""
    if y.min() < 0 or len(np.unique(y)) < 3 or skew(y) < 0.3:
        return None
    held_out = np.isin(folds, [0, 1] if folds.max() > 1 else [0])
    fit, rest = (np.flatnonzero(rows)[:: 1 + rows.sum() // 5000] for rows in (~held_out, held_out))

    def loss(unit: float | None) -> float:
        t = to_scale(y, unit)
        models = (Member(name, categorical, 0, seed) for name in ("linear", "trees"))
        predicted = np.mean([m.fit(X[fit], t[fit]).predict(X[rest])[:, 0] for m in models], axis=0)
        ends = calibrated(band("absolute", predicted, np.zeros((len(rest), 4))), t[rest])
        return interval_score(y[rest], np.maximum(from_scale(ends, unit), 0), SHAPE)

    return min([None, float(np.quantile(y[y > 0], 0.05))], key=loss)
