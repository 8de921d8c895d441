"""How far each feature has shifted, and how much of that the weights undo."""

from dataclasses import dataclass
from math import log, sqrt

import numpy as np

from conformal_shift._core.checks import Floats
from conformal_shift._tables.frames import Column
from conformal_shift._tables.table import Mask, Rows

STEPS = 200
GIVEAWAY = 0.95


@dataclass(frozen=True)
class Shift:
    """Gaps are the largest difference in the share of rows below a value, or in a category."""

    labelled: Column
    target: Column
    gap: float
    weighted_gap: float  # against the target rows that have a finite answer; NaN if none has
    overlap: float  # the share that the two tables' histograms have in common

    @property
    def missing(self) -> tuple[float, float]:
        """The shares of gaps among the labelled rows and the target's."""
        return float(self.labelled.missing.mean()), float(self.target.missing.mean())

    @property
    def gives_table_away(self) -> bool:
        return self.gap >= GIVEAWAY or self.overlap <= 1 - GIVEAWAY


def measure_shift(known: Column, new: Column, weights: Floats, answered: Mask) -> Shift:
    labelled, target, count = _bins(known, new)

    def shares(bins: Rows, weights: Floats | None = None) -> Floats:
        totals = np.bincount(bins, weights, minlength=count)
        return totals / totals.sum()

    def gap(difference: Floats) -> float:
        ordered = known.kind != "category"
        return float(np.abs(difference.cumsum() if ordered else difference).max())

    before, after = shares(labelled) - shares(target), np.nan
    if answered.any() and weights.any():
        after = gap(shares(labelled, weights) - shares(target[answered]))
    # Fine bins of numbers, like a handful of rows, have little in common even without a shift.
    judged = (
        known.kind == "category" and len(target) >= 20 and len(known.levels) < len(labelled) / 2
    )
    overlap = 1 - np.abs(before).sum() / 2 if judged else 1.0
    return Shift(known, new, gap(before), after, float(overlap))


def noise(columns: int, first: float, second: float) -> float:
    """A gap that matters, and that samples of these sizes show in any column once in 1000."""
    return max(0.1, sqrt(log(2000 * columns) / 2 * (1 / max(first, 1) + 1 / second)))


def _bins(labelled: Column, target: Column) -> tuple[Rows, Rows, int]:
    """Each row's bin, with missing values in the last; and the number of bins."""
    if labelled.kind == "category":
        return labelled.values.astype(np.intp), target.values.astype(np.intp), len(target.levels)
    known = np.sort(labelled.values[np.isfinite(labelled.values)])
    steps = known[np.linspace(0, len(known) - 1, STEPS).astype(int)]
    edges = np.unique([np.nextafter(known[0], -np.inf), *steps, np.inf])
    return (
        np.searchsorted(edges, labelled.values),
        np.searchsorted(edges, target.values),
        len(edges) + 1,
    )
