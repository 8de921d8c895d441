"""What a column holds."""

from typing import Literal

import pyarrow as pa

from conformal_shift._tables.dates import DATE
from conformal_shift._tables.numbers import ANY_NUMBER, WITH_UNIT, matches, sample, without_units
from conformal_shift._tables.table import Table, quoted

Kind = Literal["number", "date", "category", "empty"]
MOST_CODES = 20  # more values than this are measurements, though some cells may be faulty
PADDED_MONTH = r"0[1-9]\.(?:19|20)\d\d"
AMONG_SIGNS = rf"(?:\pL{{1,3}}\.?\pZ|[~≈<>≤≥]\pZ?){WITH_UNIT}|{ANY_NUMBER}\pZ\S{{1,12}}"


def kind_of(table: Table, name: str) -> Kind:
    if len(some := sample(table.columns[name])) == 0:
        return "empty"
    if matches(some, ANY_NUMBER).mean() > 0.5 and not matches(some, PADDED_MONTH).any():
        return "number"
    if matches(some, DATE).mean() > 0.5:
        return "date"
    # Two values, such as 36 months and 60 months, tell as much as categories.
    if matches(some, WITH_UNIT).mean() > 0.5 and len(some.unique()) > 2:
        values = sample(pa.chunked_array([table.columns[name].unique()]))
        shared = without_units(values)[1].value_counts(normalize=True, dropna=False).max()
        if shared == 1 or (shared > 0.9 and len(values) > MOST_CODES):
            return "number"
        table.note(f"{quoted(name)} is read as categories, since its cells do not share one unit")
    elif matches(some, AMONG_SIGNS).mean() > 0.5 and len(some.unique()) > MOST_CODES:
        table.note(f"{quoted(name)} is read as categories: if it holds amounts, keep only numbers")
    return "category"
