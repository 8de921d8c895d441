"""Jackknife+ and CV+ intervals, weighted or not, and leave-one-out least squares."""

from fractions import Fraction

import numpy as np
from numpy.typing import NDArray

from conformal_shift._core.checks import Floats, as_level
from conformal_shift._core.full_linear import ROUNDING, LinearFit
from conformal_shift._core.intervals import between, widened
from conformal_shift._core.threshold import EPSILON, weighted_places

LEAST_SLACK = 1e-4  # of 1 - leverage, below which dividing by it loses too many digits


def plus_intervals(
    mu: Floats, residuals: Floats, alpha: float, weights: Floats, test_weights: Floats
) -> Floats:
    """mu[j, i] is the prediction for test row j of the model that did not see labelled row i.

    The upper end is the 1 - alpha quantile of mu + residuals, with the test row's mass at
    infinity. The lower end is its mirror image.
    """
    level = 1 - as_level(alpha)
    return between(
        0 - _upper_ends(-mu, residuals, level, weights, test_weights),
        _upper_ends(mu, residuals, level, weights, test_weights),
    )


def _upper_ends(mu: Floats, R: Floats, level: Fraction, w: Floats, test_w: Floats) -> Floats:
    order, rows = np.argsort(mu + R, axis=1), np.arange(len(mu))
    places = _places(w, order, level, test_w)
    i = order[rows, np.minimum(places, len(w) - 1)]
    return widened(mu[rows, i], mu[rows, i], np.where(places < len(w), R[i], np.inf))[1]


def _places(
    w: Floats, order: NDArray[np.intp], level: Fraction, test_w: Floats
) -> NDArray[np.intp]:
    """`weighted_places` for each test row, whose own order the weights are in."""
    if w.min() == w.max():
        return weighted_places(w, level, test_w)
    with np.errstate(over="ignore"):
        mass = np.cumsum((w / w.max())[order], axis=1)
        needed = float(level) * (mass[:, -1] + test_w / w.max())[:, None]
    doubt = 4 * len(w) * EPSILON
    places, latest = ((mass < needed * (1 + side * doubt)).sum(axis=1) for side in (-1, 1))
    for j in np.flatnonzero(places != latest):
        (places[j],) = weighted_places(w[order[j]], level, test_w[[j]])
    return places


class LeaveOneOut:
    """All n fits from one: without row i, the fit at x moves by -H(x, x_i) e_i / (1 - H_ii).

    That fails for the rows `alone`, which each hold up a direction by themselves. Refit those.
    """

    def __init__(self, fit: LinearFit) -> None:
        slack = 1 - fit.share - fit.rows**2 @ fit.shrink
        self.fit, self.alone = fit, slack < LEAST_SLACK
        self.errors = fit.residuals / np.maximum(slack, LEAST_SLACK)
        # An outcome that ties with a labelled row's lies on an end, and rounding must not drop it.
        margin = ROUNDING * (abs(fit.level) + np.abs(fit.coefficients) @ np.abs(fit.rows).max(0))
        self.residuals = np.abs(self.errors) * (1 + ROUNDING) + margin

    def predict(self, X: Floats) -> Floats:
        """A column for each row left out."""
        fit, centred = self.fit, X - self.fit.centre
        if len(fit.axes) < X.shape[1]:  # of the equally good fits, scikit-learn's is the shortest
            span = np.linalg.qr((fit.axes * fit.scale).T)[0]
            centred = centred @ span @ span.T
        z = centred / fit.scale @ fit.axes.T
        hat = fit.share + z * fit.shrink @ fit.rows.T
        return (fit.level + z @ fit.coefficients)[:, None] - hat * self.errors
