"""A user's file as the DataFrame that `forecast_intervals` takes."""

from collections.abc import Mapping
from typing import Any

import pandas as pd

from conformal_shift._tables.kinds import kind_of
from conformal_shift._tables.numbers import complete_numbers, numbers
from conformal_shift._tables.table import Table

ROLES = ("forecast", "outcome", "time", "issued", "lead", "series", "within")


def as_arguments(table: Table, typed: Mapping[str, Any]) -> tuple[pd.DataFrame, dict[str, Any]]:
    """The named columns, and the options with those names as the file spells them."""
    arguments = dict(typed)
    columns: dict[str, Any] = {}
    for role in filter(typed.__contains__, ROLES):
        several = isinstance(typed[role], tuple)
        given = typed[role] if several else [typed[role]]
        names = [table.require(name, f"given as --{role}") for name in given]
        arguments[role] = names if several else names[0]
        columns |= {name: _values(table, name, role) for name in names}
    frame = pd.DataFrame(columns).set_axis(table.row_numbers)
    frame.attrs["source"] = table.source
    return frame, arguments


def _values(table: Table, name: str, role: str) -> Any:
    """Numbers need the file's decimal mark. Dates stay text: the state may know their order."""
    if role in ("forecast", "lead"):
        return complete_numbers(table, name, f"a {role}")
    if role == "outcome" or (role in ("time", "issued") and kind_of(table, name) == "number"):
        return numbers(table, name)
    return pd.arrays.ArrowExtensionArray(table.columns[name])
