"""Target rows that lie outside the labelled data, column by column.

An estimated ratio smooths over the edge of the data, so it would give such rows finite weights.
But a few rows pass the labelled range by chance, and those must not count.
"""

from collections.abc import Iterator, Sequence
from typing import Any, Literal, NamedTuple

import numpy as np
from scipy.stats import hypergeom

from conformal_shift._core.checks import Floats
from conformal_shift._tables.frames import Column
from conformal_shift._tables.table import Mask, listing

CHANCE = 1e-4
TAIL_ROWS = 20  # a tail of fewer is too short: unshifted rows would often pass it


class Limit(NamedTuple):
    column: Any
    side: Literal["below", "above", "missing", "new"]
    bound: float = 0
    edge: float = 0  # the last labelled value on that side


class Breach(NamedTuple):
    column: Any
    rows: Mask
    how: str  # completes "the column is ..."


def limits(labelled: Sequence[Column], target: Sequence[Column], alpha: float) -> list[Limit]:
    pairs = (pair for pair in zip(labelled, target, strict=True) if pair[0].kind != "empty")
    stretch = _stretch(labelled, alpha)
    return [limit for known, new in pairs for limit in _limits(known, new.values, alpha, stretch)]


def breaches(limits: Sequence[Limit], target: Sequence[Column]) -> list[Breach]:
    columns = {column.name: column for column in target}
    found = (_breach(limit, columns[limit.column]) for limit in limits)
    return sorted((b for b in found if b.rows.any()), key=lambda breach: -breach.rows.sum())


def outside(found: Sequence[Breach], rows: int) -> Mask:
    return np.logical_or.reduce([np.zeros(rows, bool), *(breach.rows for breach in found)])


def _breach(limit: Limit, column: Column) -> Breach:
    x, edge = column.values, column.show(limit.edge)
    rows, how = {
        "below": (x < limit.bound, f"below its lowest labelled value, {edge}"),
        "above": (x > limit.bound, f"above its highest labelled value, {edge}"),
        "missing": (np.isnan(x), "missing, as it is in no labelled row"),
        "new": (x >= limit.bound, "a category that no labelled row has"),
    }[limit.side]
    if limit.side == "new":
        how += f" ({listing(map(column.show, np.unique(x[rows])), most=3)})"
    return Breach(column.name, rows, how)


def _stretch(labelled: Sequence[Column], alpha: float) -> float:
    """Many columns have many chance extremes, so their margins grow until few rows pass any.

    Few is a tenth of alpha, counted by holding each column's last labelled value against the rest.
    """
    numbers = (c.values[np.isfinite(c.values)] for c in labelled if c.kind in ("number", "date"))
    ends = (np.partition(side, -2) for x in numbers if len(x) > 2 for side in (x, -x))
    passes = sorted((x[-1] - x[-2]) / margin for x in ends if (margin := _margin(x[:-1])))
    allowed = max(3, int(alpha / 10 * len(labelled[0].values))) if labelled else 0
    return max(1, passes[-allowed]) if len(passes) >= allowed > 0 else 1


def _margin(known: Floats) -> float:
    """As far again as the tail is long."""
    tail = known.max() - np.quantile(known, 1 - np.clip(TAIL_ROWS / len(known), 0.1, 0.5))
    return max(tail, np.ptp(known) / 10)


def _limits(column: Column, target: Floats, alpha: float, stretch: float) -> Iterator[Limit]:
    known = column.values[np.isfinite(column.values)]
    if column.kind == "category":
        # Good and Turing: new categories turn up about as often as those seen just once.
        singles = int((np.bincount(known.astype(int)) == 1).sum())
        if singles == 0 or _is_crowd(target >= len(column.levels), len(known), alpha, singles):
            yield Limit(column.name, "new", len(column.levels))
    elif len(known):
        yield Limit(column.name, "below", -_bound(-known, -target, alpha, stretch), known.min())
        yield Limit(column.name, "above", _bound(known, target, alpha, stretch), known.max())
        if len(known) == len(column.values) and _is_crowd(np.isnan(target), len(known), alpha):
            yield Limit(column.name, "missing")


def _bound(known: Floats, target: Floats, alpha: float, stretch: float) -> float:
    """The top, if a crowd of target rows lies past it; else a margin above it."""
    top = known.max()
    rounding = 1e-6 * (np.ptp(known) or abs(top))
    crowded = _is_crowd(target > top + rounding, len(known), alpha)
    return top + max(rounding, 0 if crowded else stretch * _margin(known))


def _is_crowd(rows: Mask, labelled: int, alpha: float, alike: int = 0) -> bool:
    """More rows than chance explains, and enough to use up half of the miss rate."""
    count = int(rows.sum())
    if count == 0 or count / len(rows) - alike / labelled < alpha / 2:
        return False
    return bool(hypergeom.sf(count - 1, labelled + len(rows), len(rows), count + alike) < CHANCE)
