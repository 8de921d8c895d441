"""The distributions of the authors' 5000 saved trials, as counts on a fixed grid."""

import json
from functools import cache
from importlib.resources import files
from math import sqrt
from typing import Any

import numpy as np
import pandas as pd

from conformal_shift._core.checks import Floats
from conformal_shift._replication.common.claims import Estimator, select
from conformal_shift._replication.common.summary import Estimate

TRIALS = 5000
# A cell holds the values above one edge and up to the next. Unshifted coverage is a multiple of
# 1/751, so those edges lie between its values.
GRIDS: dict[str, Floats] = {
    "coverage": (2 * np.arange(377) - 0.5) / 751,
    "median_length": np.arange(401) / 10,
}


@cache
def _counts() -> Any:
    return json.loads(files(__package__).joinpath("authors.json").read_bytes())["counts"]


def authors_cdf(measure: str, arm: str) -> Floats:
    """The share of their trials up to each edge of the grid."""
    stored, counts = _counts()[f"{arm} {measure}"], np.zeros(len(GRIDS[measure]))
    counts[stored["first_edge"] :][: len(stored["cells"])] = stored["cells"]
    return np.cumsum(counts) / TRIALS


def largest_error(trials: int) -> float:
    """Of an empirical distribution function, whose standard error peaks at the median."""
    return 0.5 / sqrt(trials)


def distance_from_authors(measure: str, arm: str) -> Estimator:
    """The Kolmogorov-Smirnov distance, on the grid."""

    def estimate(trials: pd.DataFrame) -> Estimate:
        x = np.sort(select(trials, arm=arm)[measure])
        gaps = np.searchsorted(x, GRIDS[measure], "right") / len(x) - authors_cdf(measure, arm)
        return Estimate(float(np.abs(gaps).max()), largest_error(len(x)), len(x))

    return estimate
