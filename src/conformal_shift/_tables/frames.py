"""The columns of a DataFrame or an array as numbers, dates and categories."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from conformal_shift._core.checks import Floats
from conformal_shift._core.rows import as_frame, columns_of, holds_records
from conformal_shift._tables import dates, numbers
from conformal_shift._tables.kinds import Kind, kind_of
from conformal_shift._tables.labels import categories
from conformal_shift._tables.table import Table


@dataclass(frozen=True)
class Column:
    name: Any
    kind: Kind
    values: Floats  # of a date, days since 1970; of a category, its place in `levels`
    levels: tuple[str, ...] = ()

    def show(self, value: float) -> str:
        if self.kind == "category":
            return self.levels[int(value)] or "(empty)"
        return dates.as_text(value) if self.kind == "date" else f"{value:.8g}"

    @property
    def missing(self) -> Any:
        if self.kind == "category":
            return np.array([not level for level in self.levels], bool)[self.values.astype(int)]
        return np.isnan(self.values)

    def take(self, rows: Any) -> "Column":
        return replace(self, values=self.values[rows])


def read_columns(X: Any, categorical: Any = (), parse: bool = False) -> list[Column]:
    """Text is a category, unless `parse` finds numbers or dates in it."""
    frame = as_frame(X).infer_objects()
    if len(repeated := frame.columns[frame.columns.duplicated()]):
        raise ValueError(f"two columns are called {repeated[0]!r}: rename one")
    kinds = ("category" if name in categorical else _kind(x, parse) for name, x in frame.items())
    return [_read(frame[name], kind) for name, kind in zip(frame, kinds, strict=True)]


def read_like(X: Any, columns: Sequence[Column]) -> list[Column]:
    """The same columns of other rows. Categories keep their codes, and new ones follow."""
    frame = as_frame(X)
    names = [column.name for column in columns]
    if holds_records(X):
        frame = frame.reindex(columns=names)  # a record may omit a key
    elif len(names) == frame.shape[1] and (columns_of(X) is None or names == [*range(len(names))]):
        frame = frame.set_axis(names, axis=1)  # an array's columns go by position
    if absent := [name for name in names if name not in frame]:
        raise ValueError(f"the rows lack the column {absent[0]!r}, which the labelled rows have")
    return [_read(frame[column.name], column.kind, column.levels) for column in columns]


def _kind(x: pd.Series, parse: bool) -> Kind:
    if x.isna().all():
        return "empty"
    if x.dtype.kind in "iufm":
        return "number"
    if x.dtype.kind == "M" or isinstance(x.dtype, pd.PeriodDtype):
        return "date"
    return kind_of(_as_table(x), str(x.name)) if parse and x.dtype != "category" else "category"


def _read(x: pd.Series, kind: Kind, known: tuple[str, ...] = ()) -> Column:
    if kind != "category":
        return Column(
            x.name, kind, np.full(len(x), np.nan) if kind == "empty" else _values(x, kind)
        )
    cells = _as_table(x).columns[str(x.name)]
    by_alphabet, names = categories(pa.chunked_array([known], pa.string()), cells)
    codes, order = pd.factorize(by_alphabet)
    return Column(x.name, kind, 1.0 * codes[len(known) :], tuple(names[i] for i in order))


def _values(x: pd.Series, kind: Kind) -> Floats:
    if isinstance(x.dtype, pd.PeriodDtype):
        x = x.dt.to_timestamp()
    if x.dtype.kind == "M":
        x = pd.to_datetime(x, utc=True) - dates.EPOCH
    if x.dtype.kind == "m":
        return (x / pd.Timedelta(days=1)).to_numpy(float, na_value=np.nan)
    if x.dtype.kind in "iufb" and kind == "number":
        return x.to_numpy(float, na_value=np.nan)
    return (dates.days if kind == "date" else numbers.numbers)(_as_table(x), str(x.name))


def _as_table(x: pd.Series) -> Table:
    cells = pa.table({"": x.astype("string[pyarrow]")})[0].cast(pa.string())
    return Table("the table", {str(x.name): cells.fill_null("")}, 1 + np.arange(len(x)), ".")
