"""A user's table as the complete table of numbers that the paper's experiment needs."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
from sklearn.datasets import load_diabetes

from conformal_shift._core.checks import Floats, check_enough
from conformal_shift._tables.dates import days
from conformal_shift._tables.kinds import kind_of
from conformal_shift._tables.labels import categories
from conformal_shift._tables.numbers import complete_numbers
from conformal_shift._tables.reading import read_table
from conformal_shift._tables.table import Layout, Table, key, quoted
from conformal_shift._tables.writing import defused

MOST_ROWS = 50_000  # every trial stores weights for all rows
MOST_LEVELS = 30
ADVICE = "list the column under exclude"


def experiment_table(
    path: str | None,
    named: Sequence[str],
    exclude: Sequence[str],
    alpha: float,
    layout: Mapping[str, Any],
) -> pd.DataFrame:
    """The `named` columns take the config's spelling. With no path, the diabetes data."""
    table = _diabetes() if path is None else read_table(Path(path), Layout(**layout))
    if len(table) > MOST_ROWS:
        raise ValueError(f"{path} has {len(table):,} rows, over the limit of {MOST_ROWS:,}")
    check_enough(len(table), 3 / 4, alpha)  # half are test rows, and half of the rest fit the model
    spelling = {table.require(name, "named in the config"): name for name in named}
    excluded = {table.require(name, "listed under exclude") for name in exclude}
    if len(spelling) < len(named) or excluded & set(spelling):
        raise ValueError("the config spells a column in two ways, or both uses and excludes it")
    columns = {}
    for name in sorted(set(table.columns) - excluded, key=lambda name: (key(name), name)):
        if name in spelling:
            columns[spelling[name]] = complete_numbers(table, name, "a number")
        else:
            found = _as_numbers(table, name)
            safe_names = defused(pa.chunked_array([list(found)], pa.string())).to_pylist()
            columns.update(zip(safe_names, found.values(), strict=True))
    for note in table.notes:
        print(f"Warning: {note}")  # not to stderr, which a job sends to its log
    return pd.DataFrame(columns)


def _as_numbers(table: Table, name: str) -> dict[str, Floats]:
    """A date becomes days, and a category one column of 0 or 1 for each level but the first."""
    kind, need = kind_of(table, name), f"a value: fill it in, or {ADVICE}"
    if kind == "date":
        values = days(table, name)
        table.refuse(name, np.isnan(values), f"is a missing value, but every row needs {need}")
        return {name: values}
    if kind == "number":
        return {name: complete_numbers(table, name, need)}
    codes, levels = categories(table.columns[name])
    if len(levels) > MOST_LEVELS:
        raise ValueError(
            f"{table.source}: {quoted(name)} has {len(levels):,} categories, over the limit of "
            f"{MOST_LEVELS}: {ADVICE}"
        )
    return {f"{name}: {levels[code]}": 1.0 * (codes == code) for code in range(1, len(levels))}


def _diabetes() -> Table:
    """The data of Efron, Hastie, Johnstone and Tibshirani (2004), in their own units."""
    frame = load_diabetes(as_frame=True, scaled=False).frame
    named = frame.rename(columns={"target": "progression"}).items()
    cells = {name: pa.chunked_array([values]).cast(pa.string()) for name, values in named}
    return Table("the diabetes table", cells, 1 + np.arange(len(frame)), ".")
