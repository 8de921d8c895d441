"""Cells as numbers, with a decimal point or a decimal comma."""

from collections.abc import Iterable

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from conformal_shift._core.checks import Floats
from conformal_shift._tables.table import Cells, Mask, Table

MISSING = ["", "na", "n/a", "#n/a", "nan", "null", "none", "nat", "?", "-", "."]
SAMPLE = 5_000
MOST_CODES = 20  # "36 months" is a category; more values than this are measurements
LARGEST = 1e100  # squares and sums of larger numbers overflow
MINUS = "\N{MINUS SIGN}"
GROUPING = " '\N{NO-BREAK SPACE}\N{NARROW NO-BREAK SPACE}"


def _pattern(decimal: str, thousands: str) -> str:
    whole = rf"(?:\d+|[1-9]\d{{0,2}}(?:[{thousands}{GROUPING}]\d{{3}})+)"
    return rf"[-+{MINUS}]?(?:{whole}(?:[{decimal}]\d*)?|[{decimal}]\d+)(?:[eE][-+]?\d+)?"


NUMBER = {".": _pattern(".", ","), ",": _pattern(",", ".")}
ANY_NUMBER = f"(?:{NUMBER['.']}|{NUMBER[',']})"
WITH_UNIT = rf"-?[$€£¥(]? ?{ANY_NUMBER} ?(?:[-)%€]|[\pL°/²³]{{1,6}})?"
EITHER_WAY = r"[-+]?[1-9]\d{0,2}[.,]\d{3}"


def matches(cells: Cells, pattern: str) -> Mask:
    return pc.match_substring_regex(cells, f"^(?:{pattern})$").to_numpy()


def is_missing(trimmed: Cells) -> Mask:
    return pc.is_in(pc.utf8_lower(trimmed), pa.array(MISSING)).to_numpy()


def sample(cells: Cells) -> Cells:
    """Trimmed cells, none missing, from all along the column."""
    trimmed = pc.utf8_trim_whitespace(cells)
    return _spread(trimmed.filter(~is_missing(trimmed)))


def _spread(cells: Cells) -> Cells:
    return cells.take(np.linspace(0, len(cells) - 1, min(len(cells), SAMPLE)).astype(int))


def decimal_mark(columns: Iterable[Cells], usual: str | None) -> str | None:
    """The mark of most of the numbers that can be read in only one way."""
    points = commas = 0
    for cells in columns:
        some = pc.utf8_trim_whitespace(_spread(cells))
        by_point, by_comma = matches(some, NUMBER["."]), matches(some, NUMBER[","])
        points += int((by_point & ~by_comma).sum())
        commas += int((by_comma & ~by_point).sum())
        if matches(some, EITHER_WAY.replace("[.,]", ",")).any():
            usual = None
    return usual if points == commas else "." if points > commas else ","


def holds_numbers(some: Cells) -> bool:
    """Whether a sample is meant as numbers, though some of its cells may be faulty."""
    if matches(some, ANY_NUMBER).mean() > 0.5:
        return True
    return matches(some, WITH_UNIT).mean() > 0.5 and len(some.unique()) > MOST_CODES


def numbers(table: Table, name: str, advice: str = "") -> Floats:
    """The column's values, NaN where missing. Any other cell is an error."""
    cells = pc.utf8_trim_whitespace(table.columns[name])
    missing = is_missing(cells)
    if table.decimal is None:
        unclear = "has a decimal mark or a thousands mark: say which with --decimal"
        table.refuse(name, matches(cells, EITHER_WAY), unclear)
    values = _plain_numbers(cells, missing) if table.decimal != "," else None
    if values is None:
        mark = table.decimal or "."
        wrong = ~missing & ~matches(cells, NUMBER[mark])
        other = f"does not have the file's decimal mark, {mark!r}: correct it, or give --decimal"
        table.refuse(name, wrong & ~matches(cells, ANY_NUMBER), f"is not a number{advice}")
        table.refuse(name, wrong, other)
        values = _cast(_respelled(cells, mark), missing)
    table.refuse(name, np.abs(values) > LARGEST, "is infinite, or too large to work with")
    return values


def complete_numbers(table: Table, name: str, need: str) -> Floats:
    values = numbers(table, name)
    table.refuse(name, np.isnan(values), f"is a missing value, but every row needs {need}")
    return values


def _plain_numbers(cells: Cells, missing: Mask) -> Floats | None:
    """The fast way, which serves most columns."""
    try:
        return _cast(cells, missing)
    except pa.ArrowInvalid:
        return None


def _respelled(cells: Cells, mark: str) -> Cells:
    bare = pc.replace_substring_regex(cells, f"[^-+{MINUS}eE0-9{mark}]", "")
    return pc.replace_substring(pc.replace_substring(bare, MINUS, "-"), mark, ".")


def _cast(cells: Cells, missing: Mask) -> Floats:
    present = pc.if_else(missing, "nan", cells) if missing.any() else cells
    return present.cast(pa.float64()).to_numpy()
