"""Target rows that lie outside the labelled data, column by column.

An estimated ratio smooths over the edge of the data, so it would give such rows finite weights.
But a few rows pass the labelled range by chance, and those must not count.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from scipy.stats import hypergeom

from conformal_shift._auto.features import Feature
from conformal_shift._core.checks import Floats
from conformal_shift._tables.table import Mask, listing

CHANCE = 1e-4
TAIL_ROWS = 20  # a tail of fewer is too short: unshifted rows would often pass it


@dataclass(frozen=True)
class Breach:
    column: str
    rows: Mask
    how: str  # completes "the column is ..."


def breaches(feature: Feature, alpha: float) -> list[Breach]:
    find = _new_categories if feature.kind == "category" else _new_numbers
    return [Breach(feature.name, rows, how) for rows, how in find(feature, alpha) if rows.any()]


def _new_numbers(feature: Feature, alpha: float) -> Iterator[tuple[Mask, str]]:
    known, target = feature.labelled[~np.isnan(feature.labelled)], feature.target
    lowest, highest = feature.show(known.min()), feature.show(known.max())
    yield _above(-known, -target, alpha), f"below its lowest labelled value, {lowest}"
    yield _above(known, target, alpha), f"above its highest labelled value, {highest}"
    if len(known) == len(feature.labelled) and _is_crowd(np.isnan(target), len(known), alpha):
        yield np.isnan(target), "missing, as it is in no labelled row"


def _above(known: Floats, target: Floats, alpha: float) -> Mask:
    """All rows past the top if they are a crowd; else those past it by the length of its tail."""
    top = known.max()
    rounding = 1e-6 * (np.ptp(known) or abs(top))
    if _is_crowd(beyond := target > top + rounding, len(known), alpha):
        return beyond
    tail_share = np.clip(TAIL_ROWS / len(known), 0.1, 0.5)
    tail = top - np.quantile(known, 1 - tail_share)
    return target > top + max(tail, np.ptp(known) / 10, rounding)


def _new_categories(feature: Feature, alpha: float) -> Iterator[tuple[Mask, str]]:
    counts = np.bincount(feature.labelled.astype(int), minlength=len(feature.levels))
    new = counts[feature.target.astype(int)] == 0
    # Good and Turing: new categories turn up about as often as those that were seen just once.
    singles = int((counts == 1).sum())
    names = listing(map(feature.show, np.unique(feature.target[new])), most=3)
    if new.any() and (singles == 0 or _is_crowd(new, len(feature.labelled), alpha, singles)):
        yield new, f"a category that no labelled row has ({names})"


def _is_crowd(rows: Mask, labelled: int, alpha: float, alike: int = 0) -> bool:
    """More rows than chance explains, and enough to use up half of the miss rate."""
    count = int(rows.sum())
    if count / len(rows) - alike / labelled < alpha / 2:
        return False
    return bool(hypergeom.sf(count - 1, labelled + len(rows), len(rows), count + alike) < CHANCE)
