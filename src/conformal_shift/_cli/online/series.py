"""A table of forecasts and outcomes, as checked arrays in the table's order."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from conformal_shift._core.checks import Floats
from conformal_shift._tables.dates import days
from conformal_shift._tables.kinds import kind_of
from conformal_shift._tables.numbers import complete_numbers, numbers
from conformal_shift._tables.table import Table


@dataclass(frozen=True)
class Series:
    times: Floats
    dated: bool
    forecasts: Floats
    errors: Floats  # absolute; NaN where the outcome is not yet known


def read_series(table: Table, forecast: str, outcome: str, time: str | None) -> Series:
    forecast = table.require(forecast, "given as --forecast")
    outcome = table.require(outcome, "given as --outcome")
    time = None if time is None else table.require(time, "given as --time")
    if len({forecast, outcome, time}) < 3:
        raise ValueError("--forecast, --outcome and --time must name different columns")
    forecasts = complete_numbers(table, forecast, "a forecast")
    errors = np.abs(numbers(table, outcome) - forecasts)
    if time is None:
        return Series(np.arange(1.0, len(table) + 1), False, forecasts, errors)
    dated = kind_of(table, time) != "number"
    times = days(table, time, " or a number") if dated else numbers(table, time)
    table.refuse(time, np.isnan(times), "is a missing value, but every row needs a time")
    table.refuse(time, pd.Index(times).duplicated(), "is an earlier row's time too: keep one row")
    return Series(times, dated, forecasts, errors)
