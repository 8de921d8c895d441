"""How good intervals are. They are closed, may be infinite, and are [nan, nan] if empty."""

import numpy as np
from numpy.typing import ArrayLike

from conformal_shift._core.checks import Floats, as_level, as_vector
from conformal_shift._core.intervals import covers

__all__ = ["coverage", "interval_score"]


def coverage(y: ArrayLike, intervals: ArrayLike) -> float:
    """The share of responses inside their intervals, an array of shape (n, 2).

    Examples:
        >>> coverage([1, 5], [[0, 1], [0, 4]])
        0.5
    """
    y, intervals = _checked(y, intervals)
    return float(covers(intervals, y).mean())


def interval_score(y: ArrayLike, intervals: ArrayLike, alpha: float) -> float:
    """The mean of an interval's length plus 2 / alpha times its distance from the response.

    Lower is better. One infinite interval makes it infinite; so does an empty one, which no
    response is near.

    Examples:
        >>> interval_score([1, 5], [[0, 1], [0, 4]], alpha=0.1)  # (1 + 4 + 20 * 1) / 2
        12.5
    """
    y, intervals = _checked(y, intervals)
    penalty = float(2 / as_level(alpha))
    if not np.isfinite(intervals).all():
        return np.inf
    lower, upper = intervals.T
    return float(np.mean(upper - lower + penalty * np.abs(y - np.clip(y, lower, upper))))


def _checked(y: ArrayLike, intervals: ArrayLike) -> tuple[Floats, Floats]:
    ends = np.asarray(intervals, dtype=float)
    if ends.ndim != 2 or ends.shape[1] != 2 or not len(ends):
        raise ValueError(f"intervals must have the shape (n, 2) with n > 0, not {ends.shape}")
    lower, upper = ends.T
    if (lower > upper).any() or (np.isnan(lower) != np.isnan(upper)).any():
        raise ValueError("intervals must each be [lower, upper], or [nan, nan] if empty")
    return as_vector(y, "y", len(ends), finite=True), ends
