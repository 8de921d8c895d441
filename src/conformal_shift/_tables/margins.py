"""A table's first and last rows, which may hold units, remarks or totals in place of data."""

from contextlib import suppress
from dataclasses import replace

import numpy as np

from conformal_shift._core.checks import Floats
from conformal_shift._tables.numbers import matches, numbers, spread
from conformal_shift._tables.table import Table, which

TOTAL = r"(?i)\s*(?:grand ?)?totals?:?\s*"
VALUE = r"(?:\PL*|\s*[A-Z]{1,3}[$ ]+)\d.*|#[A-Z].*|-?[iI]nf"
GAP = r"(?i)\s*(?:n/?a[nt]?|null|none|[?.])?\s*"  # but no dash, which stands for "no unit"
ROWS, COLUMNS = 500, 30  # a larger table is added up only if a cell stands out from so many


def without_margins(table: Table) -> Table:
    for held, find in (("units or a remark", _remarks), ("totals", _totals)):
        if len(table) > 1 and (rows := find(table)):
            table.note(f"left out {which(table.row_numbers[rows])}, which holds {held}, not data")
            table = table.only(np.delete(np.arange(len(table)), rows))
    return table


def _remarks(table: Table) -> list[int]:
    """The first or last row, if it has nothing but words where the others have values."""
    some = [*table.only(spread(len(table), ROWS)).columns.values()][:COLUMNS]
    valued = np.array([matches(cells, VALUE) for cells in some])
    filled = np.array([~matches(cells, GAP) for cells in some])
    words = filled & ~valued & (2 * valued.sum(1) > filled.sum(1))[:, None]
    return [i for i in (0, -1) if len(some) > 1 and 0 < words[:, i].sum() == filled[:, i].sum()]


def _totals(table: Table) -> list[int]:
    """The first row if it sums the rest, or one of the last three and what follows it."""
    labelled = matches(table.row_labels or next(iter(table.columns.values())), TOTAL)
    if labelled[-1] and labelled.sum() == 1:
        return [-1]
    if len(table) < 5:
        return []
    values = _values(table.only(np.append(spread(len(table), ROWS), [-3, -2])))
    if len(table) > ROWS and np.any(abs(values).max(0) > 3 * abs(values[1:-3]).max(0)):
        values = _values(table)
    for row in (-1, -2, -3, 0):
        cells, others = values[row], values[:row] if row else values[1:]
        sums = (cells != 0) & (abs(cells - others.sum(0)) <= 0.002 * abs(cells))  # up to rounding
        # By chance, a cell of usual size may be the sum of the others, in one column of many.
        large = abs(cells) > 3 * abs(others).max(0)
        sure = any(sums & large) or sum(len(np.unique(x)) > 20 for x in others.T[sums]) > 1
        if sure and 3 * sums.sum() >= np.count_nonzero(cells):
            return [*range(row, 0)] or [0]
    return []


def _values(table: Table) -> Floats:
    values = np.zeros((len(table), min(len(table.columns), COLUMNS)))
    for place, name in enumerate(list(table.columns)[:COLUMNS]):
        with suppress(ValueError):  # it holds no numbers, or may never be used
            values[:, place] = numbers(replace(table, notes=[]), name)
    return np.nan_to_num(values)
