"""Closed intervals as an (n, 2) array of ends. An empty one is [nan, nan]."""

import numpy as np
from numpy.typing import NDArray

from conformal_shift._core.checks import Floats


def between(lower: Floats, upper: Floats) -> Floats:
    intervals = np.column_stack([lower, upper])
    intervals[lower > upper] = np.nan
    return intervals


def covers(intervals: Floats, y: Floats) -> NDArray[np.bool_]:
    return (intervals[:, 0] <= y) & (y <= intervals[:, 1])


def lengths(intervals: Floats) -> Floats:
    return np.where(np.isnan(intervals[:, 0]), 0.0, intervals[:, 1] - intervals[:, 0])


def performance(intervals: Floats, y: Floats) -> dict[str, float]:
    """Coverage and median length, with the share of infinite intervals that a median hides."""
    length = lengths(intervals)
    return {
        "coverage": float(covers(intervals, y).mean()),
        "median_length": float(np.median(length)),
        "infinite_share": float(np.isinf(length).mean()),
    }
