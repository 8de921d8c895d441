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

NO_CLASS = {"", "na", "n/a", "#n/a", "nan", "null", "?"}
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


def responses(labelled: Table, target: Table, roles: Roles) -> tuple[pd.Series, Any]:
    """Of the labelled rows and, where known, of the target's. Classes are text."""
    name = labelled.require(roles.response, "given as --response")
    theirs = target.find(name)
    codes = name in map(labelled.find, roles.categorical) or kind_of(labelled, name) == "category"
    if roles.task == "regression" or (roles.task == "auto" and not codes):
        y = numbers.complete_numbers(labelled, name, "a response")
        return pd.Series(y, name=name), numbers.numbers(target, theirs) if theirs else None
    places, names = categories(
        labelled.columns[name], *([target.columns[theirs]] if theirs else [])
    )
    classes = [None if name.casefold() in NO_CLASS else name for name in names]
    first, second = np.split(np.array(classes, object)[places], [len(labelled)])
    labelled.refuse(name, pd.isna(first), "is a missing value, but every row needs a response")
    return pd.Series(first, name=name, dtype=object), second if theirs else None


def features(labelled: Table, target: Table, roles: Roles) -> list[pd.DataFrame]:
    """The labelled table decides how each column is spelt, and of what kind it is."""
    given = {
        labelled.require(name, f"given as --{role}s"): role
        for role, name in {"weight": roles.weights, "prediction": roles.predictions}.items()
        if name is not None
    }
    response = labelled.find(roles.response)
    if len({response, *given}) < 3 - [roles.weights, roles.predictions].count(None):
        raise ValueError("--response, --weights and --predictions must name different columns")
    excluded = {
        labelled.require(name, "given as --exclude")
        for name in roles.exclude
        if labelled.find(name) or not target.find(name)
    }
    codes = {labelled.require(name, "given as --categorical") for name in roles.categorical}
    kinds: dict[str, Kind] = {
        name: "category" if name in codes else kind_of(labelled, name)
        for name in labelled.columns
        if name not in {response, *excluded, *given}
    }
    return [
        pd.DataFrame(
            {name: _feature(table, name, kind) for name, kind in kinds.items()}
            | {name: _given(table, name, role) for name, role in given.items()},
            copy=False,
        )
        for table in (labelled, target)
    ]


def _feature(table: Table, name: str, kind: Kind) -> Any:
    name = table.require(name, "a feature of the labelled table, unless you --exclude it")
    if kind == "category":
        return table.columns[name].dictionary_encode().to_pandas()
    if kind == "date":
        return np.round(dates.days(table, name, ADVICE) * 86_400_000).astype("datetime64[ms]")
    return np.full(len(table), np.nan) if kind == "empty" else numbers.numbers(table, name, ADVICE)


def _given(table: Table, name: str, role: str) -> Any:
    name = table.require(name, f"given as --{role}s")
    values = numbers.complete_numbers(table, name, f"a {role}")
    table.refuse(name, (values < 0) & (role == "weight"), "is negative, which a weight cannot be")
    return values
