"""The user's tables and options, as the DataFrames that an estimator takes.

Cells are read here, so that an error can name the file and the row.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from conformal_shift._tables import dates, numbers
from conformal_shift._tables.kinds import Kind, kind_of
from conformal_shift._tables.labels import categories
from conformal_shift._tables.table import Table

NO_LABEL = {"", "na", "n/a", "#n/a", "nan", "null", "?"}
ADVICE = ": correct it, or name the column in --categorical or --exclude"


@dataclass(frozen=True)
class Roles:
    """One field for each flag of the same name."""

    response: str
    task: str
    exclude: tuple[str, ...]
    categorical: tuple[str, ...]
    weights: str | None
    predictions: str | None
    group: str | None
    by: str | None


def responses(tables: list[Table], roles: Roles) -> list[Any]:
    """Of the labelled table, the target (None without any) and any other. Classes are text."""
    labelled, target = tables[:2]
    name = labelled.require(roles.response, "given as --response")
    having = [table for table in tables if table is not target or target.find(name)]
    names = [table.require(name, "given as --response") for table in having]
    codes = name in map(labelled.find, roles.categorical) or kind_of(labelled, name) == "category"
    if roles.task == "regression" or (roles.task == "auto" and not codes):
        found = [numbers.numbers(*pair) for pair in zip(having, names, strict=True)]
    else:
        found = _labels(having, names)
    for table, own, y in zip(having, names, found, strict=True):
        if table is not target:
            table.refuse(own, pd.isna(y), "is a missing value, but every row needs a response")
    series = (pd.Series(y, name=name, dtype=y.dtype) for y in found)
    return [next(series) if table is not target or target.find(name) else None for table in tables]


def features(tables: list[Table], roles: Roles) -> list[pd.DataFrame]:
    """The labelled table decides how each column is spelt, and of what kind it is."""
    labelled, target = tables[:2]
    named = {flag: getattr(roles, flag) for flag in ("response", "group", "weights", "predictions")}
    flags = {flag: name for flag, name in named.items() if name is not None}
    given = {labelled.require(name, f"given as --{flag}"): flag for flag, name in flags.items()}
    if len(given) < len(flags):
        raise ValueError(f"--{', --'.join(flags)} must name different columns")
    excluded = {
        labelled.require(name, "given as --exclude")
        for name in roles.exclude
        if labelled.find(name) or not target.find(name)
    }
    codes = {labelled.require(name, "given as --categorical") for name in roles.categorical}
    kinds: dict[str, Kind] = {
        name: "category" if name in codes else kind_of(labelled, name)
        for name in labelled.columns
        if name not in excluded and name not in given
    }
    return [
        pd.DataFrame(
            {name: _feature(table, name, kind) for name, kind in kinds.items()}
            | {
                name: _given(table, name, flag)
                for name, flag in given.items()
                if flag != "response"
            },
            copy=False,
        )
        for table in tables
    ]


def grouping(target: Table, name: str) -> pd.Series:
    """The column of --by. Numbers and dates stay such, so that many can be cut into fifths."""
    name = target.require(name, "given as --by")
    kind = kind_of(target, name)
    values = (
        _feature(target, name, kind) if kind in ("number", "date") else _labels([target], [name])[0]
    )
    return pd.Series(values, name=name)


def _labels(tables: list[Table], names: list[str]) -> list[Any]:
    """Each cell in its first spelling, and None where missing."""
    codes, spellings = categories(*(t.columns[n] for t, n in zip(tables, names, strict=True)))
    labels = np.array([None if text.casefold() in NO_LABEL else text for text in spellings], object)
    return np.split(labels[codes], np.cumsum([len(table) for table in tables])[:-1])


def _feature(table: Table, name: str, kind: Kind) -> Any:
    name = table.require(name, "a feature of the labelled table, unless you --exclude it")
    if kind == "category":
        return table.columns[name].dictionary_encode().to_pandas()
    if kind == "date":
        return np.round(dates.days(table, name, ADVICE) * 86_400_000).astype("datetime64[ms]")
    return np.full(len(table), np.nan) if kind == "empty" else numbers.numbers(table, name, ADVICE)


def _given(table: Table, name: str, flag: str) -> Any:
    if flag == "group":  # only the labelled table must have it
        own = table.find(name)
        return _labels([table], [own])[0] if own else np.full(len(table), None)
    name = table.require(name, f"given as --{flag}")
    values = numbers.complete_numbers(table, name, f"a {flag[:-1]}")
    table.refuse(name, (values < 0) & (flag == "weights"), "is negative, which a weight cannot be")
    return values
