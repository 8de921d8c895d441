"""Closed intervals as an (n, 2) array of ends. An empty one is [nan, nan]."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from conformal_shift._core.checks import Floats


def between(lower: Floats, upper: Floats) -> Floats:
    intervals = np.column_stack([lower, upper])
    intervals[lower > upper] = np.nan
    return intervals


def around(prediction: Floats, q: Any) -> Floats:
    """The interval that holds each y whose |y - prediction|, as floats compute it, is at most q."""
    return between(*widened(prediction, prediction, q))


def widened(lower: Floats, upper: Floats, q: Any) -> tuple[Floats, Floats]:
    below, above = _highest(np.array([-lower, upper], float), q)
    return 0 - below, above


def _highest(centre: Floats, q: Any) -> Floats:
    """centre + q, raised where rounding left it below a y whose y - centre rounds to q."""
    with np.errstate(invalid="ignore", over="ignore"):
        end = centre + q
        near = end + np.abs(np.spacing(q)) / 2  # the last such y, or one float off
        beside = np.nextafter(near, np.where(near - centre <= q, np.inf, -np.inf))
        last = np.maximum(end, np.where(beside - centre <= q, beside, near))
        # Sums of numbers as round as 20 and 18 are exact, and stay so.
        exact = (np.float32(centre) == centre) & (np.float32(q) == q)
    return np.where(exact | np.isinf(end), end, last)


def within(intervals: Floats, limits: tuple[float, float]) -> Floats:
    """An interval that lies wholly past a limit shrinks to that limit."""
    if not limits[0] < limits[1]:
        raise ValueError(
            f"the lower limit must be below the upper, not {limits[0]} and {limits[1]}"
        )
    return np.clip(intervals, *limits)


def level_suffix(alpha: float) -> str:
    """For the columns of one among several levels: 0.1 gives _90, and 0.025 gives _97.5."""
    return f"_{100 * (1 - alpha):.10g}"


def covers(intervals: Floats, y: Floats) -> NDArray[np.bool_]:
    return (intervals[:, 0] <= y) & (y <= intervals[:, 1])


def lengths(intervals: Floats) -> Floats:
    return np.where(np.isnan(intervals[:, 0]), 0.0, intervals[:, 1] - intervals[:, 0])


def performance(intervals: Floats, y: Floats) -> dict[str, float]:
    """Coverage and median length, with the share of infinite intervals that a median hides."""
    length, n = np.sort(lengths(intervals)), len(y)
    return {
        "coverage": np.count_nonzero(covers(intervals, y)) / n,
        "median_length": float(length[(n - 1) // 2] + length[n // 2]) / 2,
        "infinite_share": np.count_nonzero(np.isinf(length)) / n,
    }
