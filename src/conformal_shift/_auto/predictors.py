"""From labelled rows to a description of any row: its prediction and band, or its probabilities.

`rows` are those that were held out, and `held_out` describes them by models that did not see them.
"""

from typing import Any

import numpy as np

from conformal_shift._auto import bands
from conformal_shift._auto.models import Blend
from conformal_shift._core.checks import Floats
from conformal_shift._ratios.encoding import Matrix
from conformal_shift._tables.table import Mask, Rows
from conformal_shift.metrics import interval_score

FOLDS = 5
MOST_CROSS_FITTED, MOST_HELD_OUT = 20_000, 100_000
FEWEST_FOR_BANDS = 100


def in_random_order(groups: Rows, rng: np.random.Generator) -> Floats:
    """For each row, the share of the rows whose groups come before its own."""
    sizes, order = np.bincount(groups), rng.permutation(groups.max() + 1)
    before = np.empty(len(sizes))
    before[order] = np.cumsum(sizes[order]) - sizes[order]
    return before[groups] / len(groups)


def draw_folds(groups: Rows, rng: np.random.Generator) -> Rows:
    """Of very many rows, one part is held out, and the others, of fold -1, only fit."""
    place = in_random_order(groups, rng)
    if len(groups) > MOST_CROSS_FITTED:
        return np.where(place < min(1 / FOLDS, MOST_HELD_OUT / len(groups)), 0, -1)
    folds = np.unique(np.floor(place * FOLDS), return_inverse=True)[1]
    return folds if folds.any() else (place > 0).astype(np.intp)  # one group holds most rows


class Probabilities:
    def __init__(self, blend: Blend) -> None:
        self.blend, self.rows, self.held_out = blend, blend.rows, blend.held_out

    def describe(self, X: Matrix, own: None = None, rows: Rows | None = None) -> Floats:
        return self.blend.describe(X, rows)

    def losses(self, Z: Floats, y: Floats) -> Floats:
        return ((Z - np.eye(Z.shape[1])[y.astype(int)]) ** 2).sum(axis=1)

    def movement(self, Z: Floats, other: Floats) -> float:
        """A tenth of the probability counts as much as a quarter of a half-length."""
        return 2.5 * float(np.sqrt(np.mean((np.abs(Z - other).sum(axis=1) / 2) ** 2)))


class Bands:
    """Described rows are on the scale of `bands.to_scale`, and end in each model's departure."""

    def __init__(
        self,
        X: Matrix,
        y: Floats,
        own: Floats | None,
        groups: Rows,
        *,
        model: str,
        score: str,
        categorical: Mask,
        seed: int,
    ) -> None:
        self.blend: Blend | None = None
        self.forest: bands.ResidualForest | None = None
        self.unit, self.score = None, "absolute"
        self.rows, found = np.arange(len(y)), _as_column(own)
        enough = own is None and len(y) >= FEWEST_FOR_BANDS
        adapts = enough if score == "auto" else score != "absolute"
        if own is None:
            folds = draw_folds(groups, np.random.default_rng(seed))
            if adapts:
                self.unit = bands.log_unit(X, y, folds, categorical, seed)
            self.blend = Blend(model, X, self.scaled(y), folds, categorical, 0, seed)
            self.rows, found = self.blend.rows, self.blend.held_out
        X, y = X[self.rows], y[self.rows]
        if adapts:
            flags = np.append(categorical, np.zeros(found.shape[1], bool))
            residuals, groups = self.scaled(y) - found[:, 0], groups[self.rows]
            self.forest = bands.ResidualForest(_beside(X, found), residuals, groups, flags, seed)
        spreads = self._spreads(X, found, np.arange(len(y)))
        if adapts:
            tried = bands.SCORES if score == "auto" else [score]
            self.score = min(tried, key=lambda name: self._loss(name, found[:, 0], spreads, y))
        self.held_out = self._banded(found, spreads)
        self.reach = bands.reach(self.held_out, self.scaled(y)) if len(y) else 1.0

    def describe(self, X: Matrix, own: Floats | None = None, rows: Rows | None = None) -> Floats:
        found = self.blend.describe(X, rows) if self.blend else _as_column(own)
        places = None if rows is None else np.searchsorted(self.rows, rows)
        return self._banded(found, self._spreads(X, found, places))

    def scaled(self, y: Floats) -> Floats:
        return bands.to_scale(y, self.unit)

    def losses(self, Z: Floats, y: Floats) -> Floats:
        """The pinball loss of the band's two ends and its centre."""
        errors = self.scaled(y)[:, None] - self._marks(Z)
        levels = np.array([bands.SHAPE / 2, 0.5, 1 - bands.SHAPE / 2])
        return np.maximum(levels * errors, (levels - 1) * errors).sum(axis=1)

    def movement(self, Z: Floats, other: Floats) -> float:
        """How far the ends move, in half-lengths."""
        marks = self._marks(Z)
        half = np.ptp(marks, axis=1).mean() / 2 or 1.0
        return float(np.sqrt(np.mean((marks - self._marks(other))[:, ::2] ** 2)) / half)

    def _marks(self, Z: Floats) -> Floats:
        sides = np.column_stack([-Z[:, bands.DOWN], np.zeros(len(Z)), Z[:, bands.UP]])
        return Z[:, [bands.CENTRE]] + self.reach * sides

    def _spreads(self, X: Matrix, found: Floats, rows: Rows | None) -> Floats:
        return (
            self.forest.spreads(_beside(X, found), rows) if self.forest else np.zeros((len(X), 4))
        )

    def _banded(self, found: Floats, spreads: Floats) -> Floats:
        return np.column_stack([bands.band(self.score, found[:, 0], spreads), found[:, 2:]])

    def _loss(self, score: str, prediction: Floats, spreads: Floats, y: Floats) -> float:
        ends = bands.calibrated(bands.band(score, prediction, spreads), self.scaled(y))
        return interval_score(y, bands.from_scale(ends, self.unit), bands.SHAPE)


def _as_column(own: Any) -> Floats:
    return np.reshape(own, (-1, 1))


def _beside(X: Matrix, found: Floats) -> Matrix:
    return np.column_stack([X, found]).astype(np.float32)
