"""Means and medians over trials, with Monte Carlo standard errors."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import ceil, floor, inf, sqrt

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike


@dataclass(frozen=True)
class Estimate:
    value: float
    standard_error: float
    trials: int


def mean(values: ArrayLike) -> Estimate:
    """From one value for each independent trial."""
    x = np.asarray(values, dtype=float)
    return Estimate(float(x.mean()), _standard_deviation(x) / sqrt(len(x)), len(x))


def median(values: ArrayLike) -> Estimate:
    """The error comes from the order statistics that bound a 95% interval for the median."""
    x = np.sort(np.asarray(values, dtype=float))
    middle, reach = (len(x) - 1) / 2, 1.96 * sqrt(len(x)) / 2
    low, high = floor(middle - reach), ceil(middle + reach)
    if low < 0:
        return Estimate(float(np.median(x)), inf, len(x))
    spread = 0.0 if x[high] == x[low] else x[high] - x[low]
    return Estimate(float(np.median(x)), float(spread * sqrt(len(x)) / 2 / (high - low)), len(x))


def _standard_deviation(x: np.ndarray) -> float:
    return float(x.std(ddof=1)) if len(x) > 1 and np.isfinite(x).all() else inf


def summarise(trials: pd.DataFrame, by: Sequence[str]) -> pd.DataFrame:
    """One row for each group and each numeric column. Empty cells are left out."""
    metrics = [
        name for name in trials.select_dtypes(["number", "bool"]) if name not in ("trial", *by)
    ]
    rows = []
    # Iterating over the groups themselves would copy the whole table.
    numbers = trials.groupby(list(by), sort=False, observed=True, dropna=False).ngroup().to_numpy()
    columns = {name: trials[name].to_numpy(dtype=float) for name in metrics}
    for number in range(numbers.max(initial=-1) + 1):
        places = np.flatnonzero(numbers == number)
        key = {name: trials[name].iloc[places[0]] for name in by}
        for metric, values in columns.items():
            if len(x := values[places[~np.isnan(values[places])]]):
                rows.append({**key, "metric": metric, **_statistics(x)})
    return pd.DataFrame(rows)


def _statistics(x: np.ndarray) -> dict[str, float]:
    average, middle = mean(x), median(x)
    return {
        "trials": len(x),
        "mean": average.value,
        "mean_se": average.standard_error,
        "sd": _standard_deviation(x),
        "median": middle.value,
        "median_se": middle.standard_error,
    }
