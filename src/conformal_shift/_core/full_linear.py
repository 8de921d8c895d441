"""Exact full conformal sets for least squares and ridge.

Add the row (x, y) and refit. With t its own residual, y = prediction + (1 + h) t, and row i's
residual is e_i - g_i t, where e_i is its residual before and g_i, h are entries of the hat matrix.
So each row's score is at least the new row's on one or two intervals of t, and a sweep adds them.
"""

from fractions import Fraction
from math import floor

import numpy as np

from conformal_shift._core.checks import Floats, as_level
from conformal_shift._core.threshold import EPSILON, whole_numbers

EVERYTHING = np.array([[-np.inf, np.inf]])
NEGLIGIBLE = 1e-11  # beside 1, the size of what only rounding left
ROUNDING = 1e-14


class LinearFit:
    """Ridge with an unpenalised intercept, kept as a singular value decomposition."""

    def __init__(self, X: Floats, y: Floats, penalty: float, intercept: bool) -> None:
        self.penalty, self.share = penalty, intercept / len(y)
        self.centre, self.level = X.mean(axis=0) * intercept, y.mean() * intercept
        # Least squares does not depend on the columns' scales, so rank can be judged at scale 1.
        self.scale = np.ones(X.shape[1]) if penalty else np.abs(X).max(axis=0)
        self.scale[self.scale == 0] = 1
        U, d, Vt = np.linalg.svd((X - self.centre) / self.scale, full_matrices=False)
        kept = d > (0 if penalty else NEGLIGIBLE * np.sqrt(len(y)))
        self.rows, self.axes, self.shrink = (
            U[:, kept] * d[kept],
            Vt[kept],
            1 / (d[kept] ** 2 + penalty),
        )
        self.coefficients = self.shrink * (self.rows.T @ (y - self.level))
        self.residuals = y - self.level - self.rows @ self.coefficients

    def conformal_set(
        self, x: Floats, weights: Floats, test_weight: float, alpha: Fraction
    ) -> Floats:
        centred = (x - self.centre) / self.scale
        z = self.axes @ centred
        outside = np.linalg.norm(centred - z @ self.axes)
        if not self.penalty and outside > np.sqrt(NEGLIGIBLE) * (1 + np.linalg.norm(centred)):
            return EVERYTHING.copy()  # a new direction: the refit passes through any y
        h = self.share + z @ (self.shrink * z) + (outside**2 / self.penalty if self.penalty else 0)
        g = self.share + self.rows @ (self.shrink * z)
        t = accepted_residuals(self.residuals, g, weights, test_weight, alpha)
        ends = self.level + z @ self.coefficients + (1 + h) * t
        # An outcome that ties with a labelled row's lies on an end, and rounding must not drop it.
        return ends + np.array([-1, 1]) * ROUNDING * (
            abs(self.level) + np.abs(self.residuals).max()
        )

    def predict(self, X: Floats) -> Floats:
        return self.level + (X - self.centre) / self.scale @ self.axes.T @ self.coefficients

    def hulls(self, X: Floats, alpha: float, offsets: Floats, new_offsets: Floats) -> Floats:
        """For ridge without weights, all rows' sets at once, from the score |residual + offset|.

        A labelled row with |g| < 1 scores higher on one interval, which holds the score 0. So the
        set's ends are order statistics. Any other row is taken to score higher everywhere.
        """
        centred = (X - self.centre) / self.scale
        z = centred @ self.axes.T
        h = self.share + z**2 @ self.shrink + ((centred - z @ self.axes) ** 2).sum(1) / self.penalty
        g = self.share + z * self.shrink @ self.rows.T
        e = self.residuals + offsets + g * new_offsets[:, None]
        if (needed := floor(as_level(alpha) * (len(offsets) + 1))) == 0:
            return EVERYTHING.repeat(len(X), axis=0)
        with np.errstate(divide="ignore", invalid="ignore"):
            low, high = (
                np.where(abs(g) < 1, abs(e) / (1 + s * np.sign(e) * g), np.inf) for s in (-1, 1)
            )
        t = [sign * np.partition(far, -needed)[:, -needed] for sign, far in [(-1, low), (1, high)]]
        return self.predict(X)[:, None] + (1 + h)[:, None] * (np.array(t) - new_offsets).T


def accepted_residuals(
    e: Floats, g: Floats, weights: Floats, test_weight: float, alpha: Fraction
) -> Floats:
    """The t where the rows that score at least |t|, the new one included, weigh over alpha."""
    if test_weight == np.inf:
        return EVERYTHING
    rows, starts, ends = _where_rows_score_higher(e, g)
    # The new row counts everywhere. Starts come before ends, since intervals are closed.
    places = np.concatenate([[-np.inf], starts, ends, [np.inf]])
    order = np.argsort(places, kind="stable")
    rows, signs = np.concatenate([[-1], rows, rows, [-1]]), np.where(order <= len(rows), 1, -1)
    inside = _weigh_over(alpha, np.append(weights, test_weight), rows[order], signs)
    return places[order][np.diff(inside, prepend=False)].reshape(-1, 2)


def _weigh_over(
    alpha: Fraction, weights: Floats, rows: np.ndarray, signs: np.ndarray
) -> np.ndarray:
    """After each row comes or goes, whether those present hold over alpha of the weight."""
    shares = weights / weights.max()
    excess = np.cumsum(signs * shares[rows]) / shares.sum() - float(alpha)
    if np.abs(excess).min() > 4 * len(rows) * EPSILON:
        return excess > 0
    masses = np.array(whole_numbers(weights), dtype=object)  # too close for floats to tell
    return np.cumsum(signs * masses[rows]) > floor(alpha * masses.sum())


def _where_rows_score_higher(e: Floats, g: Floats) -> tuple[np.ndarray, Floats, Floats]:
    """The closed intervals on which |e_i - g_i t| >= |t|, as (i, start, end)."""
    e, g = np.where(g < 0, -e, e), np.abs(g)
    g[np.abs(g - 1) < NEGLIGIBLE] = 1
    with np.errstate(divide="ignore", invalid="ignore"):
        roots = np.array([e / (g + 1), np.where(g == 1, np.copysign(np.inf, -e), e / (g - 1))])
    low, high = roots.min(axis=0), roots.max(axis=0)
    always = (e == 0) & (g >= 1)
    low[always], high[always] = -np.inf, np.inf
    # A row with g > 1 outruns |t|, and so scores higher outside its roots, not between them.
    outer = (g > 1) & ~always
    between, twice = np.flatnonzero(~outer), np.flatnonzero(outer)
    far = np.full(len(twice), np.inf)
    return (
        np.concatenate([between, twice, twice]),
        np.concatenate([low[between], -far, high[twice]]),
        np.concatenate([high[between], low[twice], far]),
    )
