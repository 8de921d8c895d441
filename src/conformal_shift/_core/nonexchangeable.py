"""Fixed weights, and the exact full conformal set of weighted least squares with the swap."""

from fractions import Fraction

import numpy as np
from numpy.typing import NDArray

from conformal_shift._core.checks import Floats
from conformal_shift._core.full_linear import (
    EVERYTHING,
    NEGLIGIBLE,
    ROUNDING,
    LinearFit,
    accepted_residuals,
)


def decayed(decay: float, n: int) -> Floats:
    """decay^(n + 1 - i) for the rows i = 1, ..., n. The test row comes next, and has 1."""
    return np.power(decay, np.arange(n, 0, -1), dtype=float)


def swap_places(weights: Floats, uniforms: Floats) -> NDArray[np.intp]:
    """K for each uniform, with chances in proportion to the weights. n is the test row."""
    cumulative = np.cumsum(weights)
    return np.searchsorted(cumulative, uniforms * (cumulative[-1] + 1), side="right")


class TaggedRows:
    """Rows for least squares or ridge, each with a tag: its weight in the fit."""

    def __init__(self, X: Floats, y: Floats, tags: Floats, penalty: float, intercept: bool) -> None:
        self.origin, self.level, self.intercept = X[-1] * intercept, y[-1] * intercept, intercept
        self.Z, self.y, self.tags = self._design(X), y - self.level, tags
        # Ridge is least squares with a further row for each penalised coefficient.
        self.prior = np.sqrt(penalty) * np.eye(X.shape[1] if penalty else 0, self.Z.shape[1])

    def conformal_set(self, x: Floats, K: int, weights: Floats, alpha: Fraction) -> Floats:
        """After row K and the new row exchange tags. The weights stay with their rows.

        With t the new row's own residual, y = prediction + (1 + h) t and row i's is e_i - g_i t.
        """
        tags = np.append(self.tags, 1.0)
        tags[[K, -1]] = tags[[-1, K]]
        fit = self._fit(tags[:-1])
        scaled = self._design(x[None])[0] / fit.scale
        z, rows = fit.axes @ scaled, self.Z / fit.scale @ fit.axes.T
        outside = np.linalg.norm(scaled - z @ fit.axes)
        if outside > np.sqrt(NEGLIGIBLE) * (1 + np.linalg.norm(scaled)):
            return EVERYTHING.copy()  # a new direction: the refit passes through any y
        pull, e = tags[-1] * fit.shrink * z, self.y - rows @ fit.coefficients
        t = accepted_residuals(e, rows @ pull, weights, 1.0, alpha)
        margin = ROUNDING * (abs(self.level) + np.abs(self.y).max())  # for tied outcomes
        return self.level + z @ fit.coefficients + (1 + z @ pull) * t + np.array([-margin, margin])

    def _design(self, X: Floats) -> Floats:
        return np.column_stack([X - self.origin, np.ones((len(X), int(self.intercept)))])

    def _fit(self, tags: Floats) -> LinearFit:
        root = np.sqrt(tags)
        Z = np.vstack([root[:, None] * self.Z, self.prior])
        return LinearFit(Z, np.append(root * self.y, np.zeros(len(self.prior))), 0.0, False)
