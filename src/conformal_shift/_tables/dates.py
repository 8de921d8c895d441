"""Cells as dates and times, in days since 1970."""

import numpy as np
import pandas as pd
import pyarrow.compute as pc

from conformal_shift._core.checks import Floats
from conformal_shift._tables.numbers import is_missing, matches
from conformal_shift._tables.table import Cells, Table

YEAR_FIRST = r"\d{4}[-/.]\d\d?[-/.]\d\d?|\d{4}-(?:0[1-9]|1[0-2])"
YEAR_LAST = r"(\d\d?)[-/.](\d\d?)[-/.](\d{4}|\d\d)"
MONTH = r"(?i:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
NAMED_MONTH = rf"\d\d?[- ]{MONTH}[- ]\d{{2,4}}|{MONTH} \d\d?,? \d{{4}}"
TIME = r"(?:,?[T ]\d\d?:\d\d.*)?"
DATE = f"(?:{YEAR_FIRST}|{YEAR_LAST}|{NAMED_MONTH}){TIME}"
EPOCH = pd.Timestamp(0, unit="s", tz="UTC")


def holds_dates(some: Cells) -> bool:
    return bool(matches(some, DATE).mean() > 0.5)


def days(table: Table, name: str, advice: str = "", day_first: bool | None = None) -> Floats:
    """The column's values, NaN where missing. A time without a zone counts as UTC.

    `day_first` serves where the cells do not show the order.
    """
    cells = pc.utf8_trim_whitespace(table.columns[name])
    missing = is_missing(cells)
    table.refuse(name, ~missing & ~matches(cells, DATE), f"is not a date{advice}")
    values = _parse(cells, day_first=_order(table, name, day_first))
    table.refuse(name, ~missing & np.isnan(values), f"is not a date{advice}")
    return values


def as_text(day: float) -> str:
    moment = EPOCH + pd.Timedelta(round(day * 86_400), unit="s")
    return f"{moment:%Y-%m-%d %H:%M:%S}".removesuffix(" 00:00:00")


def day_first(table: Table, name: str) -> bool | None:
    """A number above 12 shows the order. Without one, 01/02/2024 is ambiguous."""
    first, second = _leading(table, name)
    return True if (first > 12).any() else False if (second > 12).any() else None


def _leading(table: Table, name: str) -> list[Floats]:
    parts = pc.extract_regex(table.columns[name], r"^\s*(?P<a>\d\d?)[-/.](?P<b>\d\d?)[-/.]")
    return [pc.struct_field(parts, i).cast("int8").fill_null(0).to_numpy() for i in (0, 1)]


def _order(table: Table, name: str, known: bool | None) -> bool:
    (first, second), shown = _leading(table, name), day_first(table, name)
    advice = "write the dates as year-month-day"
    if shown:
        table.refuse(name, second > 12, f"has the month first, unlike other rows: {advice}")
    if shown is None and known is None:
        table.refuse(name, first != second, f"could have the day or the month first: {advice}")
    return bool(known if shown is None else shown)


def _parse(cells: Cells, day_first: bool) -> Floats:
    if day_first:
        cells = pc.replace_substring_regex(cells, f"^{YEAR_LAST}", r"\2/\1/\3")
    codes, distinct = pd.factorize(cells.to_pandas())
    moments = pd.to_datetime(distinct, format="mixed", utc=True, errors="coerce")
    return np.asarray((moments - EPOCH) / pd.Timedelta(days=1), dtype=float)[codes]
