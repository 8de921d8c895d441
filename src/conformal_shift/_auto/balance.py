"""How far each feature has shifted, and how much of that the weights undo."""

from dataclasses import dataclass

import numpy as np

from conformal_shift._auto.features import Feature
from conformal_shift._core.checks import Floats
from conformal_shift._tables.table import Mask, Rows

STEPS = 200
GIVEAWAY = 0.95


@dataclass(frozen=True)
class Shift:
    """Gaps are the largest difference in the share of rows below a value, or in a category."""

    feature: Feature
    gap: float
    weighted_gap: float  # against the target rows that have a finite answer; NaN if none has
    overlap: float  # the share that the two tables' histograms have in common

    @property
    def gives_file_away(self) -> bool:
        return self.gap >= GIVEAWAY or self.overlap <= 1 - GIVEAWAY


def measure_shift(feature: Feature, weights: Floats, answered: Mask) -> Shift:
    labelled, target, count = _bins(feature)

    def shares(bins: Rows, weights: Floats | None = None) -> Floats:
        totals = np.bincount(bins, weights, minlength=count)
        return totals / totals.sum()

    def gap(difference: Floats) -> float:
        ordered = feature.kind != "category"
        return float(np.abs(difference.cumsum() if ordered else difference).max())

    before, after = shares(labelled) - shares(target), np.nan
    if answered.any():
        after = gap(shares(labelled, weights) - shares(target[answered]))
    # Fine bins of numbers, like a handful of rows, have little in common even without a shift.
    judged = feature.kind == "category" and len(target) >= 20
    overlap = 1 - np.abs(before).sum() / 2 if judged else 1.0
    return Shift(feature, gap(before), after, float(overlap))


def _bins(feature: Feature) -> tuple[Rows, Rows, int]:
    """Each row's bin, with missing values in the last; and the number of bins."""
    if feature.kind == "category":
        return feature.labelled.astype(np.intp), feature.target.astype(np.intp), len(feature.levels)
    known = np.sort(feature.labelled[~np.isnan(feature.labelled)])
    steps = known[np.linspace(0, len(known) - 1, STEPS).astype(int)]
    edges = np.unique([np.nextafter(known[0], -np.inf), *steps, np.inf])
    labelled, target = (np.searchsorted(edges, x) for x in (feature.labelled, feature.target))
    return labelled, target, len(edges) + 1
