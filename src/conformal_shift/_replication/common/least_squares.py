"""Split conformal around least squares, on plain arrays: the base line of several studies."""

import numpy as np

from conformal_shift._core.checks import Floats
from conformal_shift._core.intervals import between
from conformal_shift._core.threshold import conformal_threshold
from conformal_shift._replication.common.tilting import Rows


def predictions(X: Floats, y: Floats, fit: Rows) -> Floats:
    """For every row, the prediction of least squares with an intercept on the rows `fit`."""
    design = np.column_stack([np.ones(len(X)), X])
    return design @ np.linalg.lstsq(design[fit], y[fit])[0]


def intervals(
    predicted: Floats, y: Floats, calibration: Rows, test: Rows, alpha: float, w: Floats | None
) -> Floats:
    """Intervals for the rows `test`, from absolute residuals; unweighted if w is None."""
    scores = np.abs(y[calibration] - predicted[calibration])
    if w is None:
        q = conformal_threshold(scores, alpha)
    else:
        q = conformal_threshold(scores, alpha, w[calibration], w[test])
    return between(predicted[test] - q, predicted[test] + q)
