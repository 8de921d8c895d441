"""Calibration on labelled target rows. It assumes only that they are a random sample."""

from typing import Any

import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import KFold
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from conformal_shift._auto.bands import CENTRE, DOWN, UP
from conformal_shift._core.checks import Floats
from conformal_shift._core.full_linear import LinearFit
from conformal_shift._ratios.encoding import Matrix, encoder
from conformal_shift._tables.table import Mask

# How much change to expect, beside the noise's variance: in level, along the models' own
# predictions, and along all the columns together. They are fixed, as the guarantee needs.
LEVEL, MODELS, COLUMNS = 1.0, 0.15, 0.15
BATCH = 2_000


class RidgeCorrection:
    """Full conformal ridge regression of the residuals, in half-lengths of their bands.

    Each row both corrects the model and calibrates, and the guarantee is exact.
    """

    def __init__(self, X: Matrix, Z: Floats, t: Floats, categorical: Mask, reach: float) -> None:
        """X and Z hold the labelled target rows and then any others, which only set the scales."""
        self.reach = reach
        self.columns = make_pipeline(encoder(categorical), StandardScaler()).fit(X)
        self.models = StandardScaler().fit(_outputs(Z))
        X, Z = X[: len(t)], Z[: len(t)]
        half, self.offsets = self._halves(Z)
        self.fit = LinearFit(self._features(X, Z), (t - Z[:, 0]) / half, 1.0, intercept=False)

    def intervals(self, X: Matrix, Z: Floats, alpha: float) -> Floats:
        return np.vstack([self._batch(X[s], Z[s], alpha) for s in _batches(len(Z))])

    def predict(self, X: Matrix, Z: Floats) -> Floats:
        changes = [self.fit.predict(self._features(X[s], Z[s])) for s in _batches(len(Z))]
        return Z[:, 0] + self._halves(Z)[0] * np.concatenate(changes)

    def _batch(self, X: Matrix, Z: Floats, alpha: float) -> Floats:
        half, offsets = self._halves(Z)
        ends = self.fit.hulls(self._features(X, Z), alpha, self.offsets, offsets)
        return Z[:, [0]] + half[:, None] * (ends + np.array([-1e-12, 1e-12]))

    def _halves(self, Z: Floats) -> tuple[Floats, Floats]:
        """Each band's half-length, and in that unit how far its prediction is above its middle."""
        down, up = self.reach * Z[:, DOWN], self.reach * Z[:, UP]
        half, middle = (down + up) / 2, Z[:, CENTRE] + (up - down) / 2
        return half, (Z[:, 0] - middle) / half

    def _features(self, X: Matrix, Z: Floats) -> Floats:
        blocks = [
            (LEVEL, np.ones((len(Z), 1))),
            (MODELS, self.models.transform(_outputs(Z))),
            (COLUMNS, self.columns.transform(X)),
        ]
        return np.hstack([np.clip(b, -3, 3) * np.sqrt(prior / b.shape[1]) for prior, b in blocks])


def _outputs(Z: Floats) -> Floats:
    return np.column_stack([Z[:, 0], np.log(Z[:, DOWN] + Z[:, UP]), Z[:, UP + 1 :]])


def _batches(rows: int) -> list[slice]:
    return [slice(start, start + BATCH) for start in range(0, rows, BATCH)]


class ClassCorrection:
    """The model's probabilities, mixed with a regression of the target's classes on them."""

    def __init__(self, p: Floats, y: Any) -> None:
        self.classes, self.share, self.model = p.shape[1], 0.0, None
        if len(y) < 10:
            return
        held_out = np.empty_like(p)
        for fit, rest in KFold(5).split(y):
            held_out[rest] = self._relearned(self._fit(p[fit], y[fit]), p[rest])
        change, error = held_out - p, np.eye(self.classes)[y] - p
        self.share = np.clip((change * error).sum() / ((change**2).sum() or 1), 0, 1)  # least Brier
        self.model = self._fit(p, y)

    def __call__(self, p: Floats) -> Floats:
        return p + self.share * (self._relearned(self.model, p) - p) if self.model else p

    def _fit(self, p: Floats, y: Any) -> Any:
        """One more row of each class, so that each has a chance."""
        rows = np.vstack([p, np.eye(self.classes)])
        return LogisticRegression(C=10, max_iter=300).fit(rows, [*y, *range(self.classes)])

    def _relearned(self, model: Any, p: Floats) -> Floats:
        return model.predict_proba(p)
