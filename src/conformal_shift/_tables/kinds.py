"""What a column holds."""

from typing import Literal

from conformal_shift._tables import dates, numbers
from conformal_shift._tables.table import Table

Kind = Literal["number", "date", "category", "empty"]


def kind_of(table: Table, name: str) -> Kind:
    if len(some := numbers.sample(table.columns[name])) == 0:
        return "empty"
    if numbers.holds_numbers(some):
        return "number"
    return "date" if dates.holds_dates(some) else "category"
