"""A DataFrame as checked rows, each in its stream."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from conformal_shift._core.checks import Floats
from conformal_shift._core.rows import as_frame
from conformal_shift._tables import dates
from conformal_shift._tables.kinds import kind_of
from conformal_shift._tables.labels import categories
from conformal_shift._tables.numbers import LARGEST, numbers
from conformal_shift._tables.table import Cells, Mask, Table, listing
from conformal_shift.online._forecasts.ledger import ROW, Calendar, Ledger, Records
from conformal_shift.online._forecasts.settings import Columns

MICROSECONDS = 86_400e6  # in a day


class Source:
    """Messages call a row by its index if that holds whole numbers, and the table by its attrs."""

    def __init__(self, table: Any, named: Sequence[str]) -> None:
        self.name = getattr(table, "attrs", {}).get("source", "the table")
        self.frame = as_frame(table).rename(columns=str)
        index = self.frame.index
        self.row_numbers = np.asarray(index if index.dtype.kind in "iu" else range(len(index)))
        self.notes: list[str] = []
        if self.frame.empty:
            raise ValueError(f"{self.name} has no rows")
        for name in named:
            if named.count(name) > 1:
                raise ValueError(f"the column {name!r} is named twice: each has one role")
            if (found := list(self.frame).count(name)) != 1:
                raise ValueError(
                    f"{self.name} has {found or 'no'} columns called {name!r}; "
                    f"its columns are {listing(self.frame)}"
                )

    def refuse(self, name: str, wrong: Mask, problem: str) -> None:
        if wrong.any():
            self._text(name, self.frame[name], self.row_numbers).refuse(name, wrong, problem)

    def numbers(self, name: str, need: str | None = None) -> Floats:
        x = self.frame[name]
        if x.dtype.kind in "iufb":
            values = x.to_numpy(float, na_value=np.nan)
            self.refuse(name, np.abs(values) > LARGEST, "is infinite, or too large to work with")
        else:
            values = numbers(table := self._text(name, x, self.row_numbers), name)
            self.notes += table.notes
        return self._complete(name, values, need) if need else values

    def day_first(self, name: str) -> bool | None:
        if self.frame[name].dtype.kind in "iufM":
            return None
        return dates.day_first(self._distinct(name)[0], name)

    def times(self, name: str, day_first: bool | None) -> tuple[Floats, bool]:
        """The column's values, and whether they are dates, as days since 1970."""
        x = self.frame[name]
        if isinstance(x.dtype, pd.PeriodDtype):
            x = x.dt.to_timestamp()
        if x.dtype.kind in "iuf":
            return self.numbers(name, "a time"), False
        if dated := x.dtype.kind == "M":
            since = pd.to_datetime(x, utc=True).dt.as_unit("us") - dates.EPOCH
            values = (since / pd.Timedelta(microseconds=1)).to_numpy(float) / MICROSECONDS
        else:
            table, codes = self._distinct(name)
            dated = kind_of(table, name) != "number"
            read = dates.days(table, name, " or a number", day_first) if dated else None
            values = (numbers(table, name) if read is None else read)[codes]
            self.notes += table.notes
        return self._complete(name, values, "a time"), dated

    def labels(self, name: str, known: Sequence[str]) -> tuple[Floats, list[str]]:
        """Each row's place among the values: those that are known, and then the new ones."""
        table, codes = self._distinct(name)
        by_alphabet, names = categories(pa.chunked_array([known], pa.string()), table.columns[name])
        places, order = pd.factorize(by_alphabet)
        return places[len(known) :][codes], [names[i] for i in order]

    def _complete(self, name: str, values: Floats, need: str) -> Floats:
        self.refuse(name, np.isnan(values), f"is a missing value, but every row needs {need}")
        return values

    def _distinct(self, name: str) -> tuple[Table, Any]:
        """The first row with each value, and each row's place among those."""
        codes = pd.factorize(self.frame[name], use_na_sentinel=False)[0]
        first = np.flatnonzero(~pd.Series(codes).duplicated())
        return self._text(name, self.frame[name].iloc[first], self.row_numbers[first]), codes

    def _text(self, name: str, x: pd.Series, row_numbers: Any) -> Table:
        return Table(self.name, {name: _cells(x)}, row_numbers, ".")


def _cells(x: pd.Series) -> Cells:
    return pa.table({"": x.astype("string[pyarrow]")})[0].cast(pa.string()).fill_null("")


def read_rows(source: Source, ledger: Ledger, state: str) -> tuple[Ledger, Records]:
    """The ledger with any new streams, and the table's rows in their own order."""
    columns, rows = ledger.columns, np.zeros(len(source.frame), ROW)
    rows["forecast"] = source.numbers(columns.forecast, "a forecast")
    rows["outcome"] = source.numbers(columns.outcome)
    calendar, times, issued = _times(source, ledger, state)
    # Not even a forecast that was issued at its own time may use its outcome.
    rows["time"] = rows["known"] = times
    rows["cutoff"] = np.where(issued < times, issued, np.nextafter(times, -np.inf))
    calendar, leads = _leads(source, ledger, calendar, times, issued)
    read = [source.labels(*both) for both in zip(columns.labels, ledger.names, strict=True)]
    keys = np.vstack([ledger.keys, np.column_stack([*(codes for codes, _ in read), leads])])
    stream = pd.DataFrame(keys).groupby([*range(keys.shape[1])], sort=False).ngroup()
    rows["stream"], keys = stream.iloc[len(ledger.keys) :], keys[~stream.duplicated()]
    if columns.time:
        _refuse_repeats(source, columns, rows)
    added = len(keys) - len(ledger.keys)
    streams = np.concatenate([ledger.streams, ledger.new_streams(added)])
    grown = replace(ledger, streams=streams, windows=ledger.windows + [np.empty(0)] * added)
    return replace(grown, calendar=calendar, names=[names for _, names in read], keys=keys), rows


def _times(source: Source, ledger: Ledger, state: str) -> tuple[Calendar, Floats, Floats]:
    time, issued, saved = ledger.columns.time, ledger.columns.issued, ledger.calendar
    if time is None:
        times = np.arange(1.0, len(source.frame) + 1)
        return Calendar(False), times, times
    shown = [source.day_first(name) for name in (time, issued) if name]
    remembered = saved.day_first if saved else None
    day_first = next((order for order in shown if order is not None), remembered)
    times, dated = source.times(time, day_first)
    if saved and saved.dated != dated:
        held, given = ("numbers", "dates") if dated else ("dates", "numbers")
        raise ValueError(f"the times in {state} are {held}, but the table's are {given}")
    calendar = Calendar(dated, day_first, bool(saved and saved.monthly))
    if issued is None:
        return calendar, times, times
    issues, also_dated = source.times(issued, day_first)
    if also_dated != dated:
        raise ValueError("`time` and `issued` must both hold dates, or both numbers")
    source.refuse(issued, issues > times, "is later than the time that its row forecasts")
    return calendar, times, issues


def _leads(
    source: Source, ledger: Ledger, calendar: Calendar, times: Floats, issued: Floats
) -> tuple[Calendar, Floats]:
    """Months differ in length, so leads are in months if every date starts or ends one."""
    if ledger.columns.lead:
        return calendar, source.numbers(ledger.columns.lead, "a lead")
    if not (calendar.dated and ledger.columns.issued):
        return calendar, np.round(times - issued, 6)
    if calendar.monthly or ledger.calendar is None:
        months = _months(times) - _months(issued)
        if calendar.monthly:
            problem = "or its row's time neither starts nor ends a month, unlike the state's"
            source.refuse(ledger.columns.issued, np.isnan(months), f"{problem}: give `lead`")
        if not np.isnan(months).any():
            return replace(calendar, monthly=True), months
    return calendar, np.round((times - issued) * 86_400) / 86_400


def _months(days: Floats) -> Floats:
    """Since 1970, to the month that starts that day or the next; NaN if none does."""
    codes, distinct = pd.factorize(days)
    month = (np.floor(distinct) + 1).astype("datetime64[D]").astype("datetime64[M]")
    gap = month.astype("datetime64[D]").astype(float) - distinct
    return np.where((gap == 0) | (gap == 1), month.astype(float), np.nan)[codes]


def _refuse_repeats(source: Source, columns: Columns, rows: Records) -> None:
    repeated = pd.DataFrame({name: rows[name] for name in ("stream", "time")}).duplicated()
    lacking = [f"`{role}`" for role in ("series", "issued") if not getattr(columns, role)]
    advice = f", or tell them apart with {' or '.join(lacking)}" if lacking else ""
    problem = f"is an earlier row's time too: keep one row{advice}"
    source.refuse(str(columns.time), repeated.to_numpy(), problem)


def read_span(span: Any, calendar: Calendar) -> tuple[float, float]:
    """The first and last time, from one time or a text 'FIRST..LAST'."""
    ends = span.split("..", 1) if isinstance(span, str) else [span]
    with suppress(ValueError):
        times, dated = Source(pd.DataFrame({"time": ends}), []).times("time", calendar.day_first)
        if dated == calendar.dated:
            return times[0], times[-1]
    kind = "date, such as 2024-01-31" if calendar.dated else "number"
    raise ValueError(f"`forget` takes a {kind}, or FIRST..LAST, not {span!r}")
