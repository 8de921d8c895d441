"""Parquet files."""

from contextlib import suppress
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow.parquet import ParquetFile

from conformal_shift._tables.header import named
from conformal_shift._tables.limits import check_bytes, check_shape
from conformal_shift._tables.table import Cells, Layout, Table


def read(path: Path, _layout: Layout) -> Table:
    pd.io.parquet.get_engine("pyarrow")  # which teaches Arrow pandas' periods
    try:
        with ParquetFile(path) as file:
            check_shape((about := file.metadata).num_rows, about.num_columns)
            check_bytes(sum(group["total_byte_size"] for group in about.to_dict()["row_groups"]))
            data = file.read()
    except (pa.ArrowException, OSError):
        raise ValueError("it is damaged, or is not a Parquet file") from None
    data = data.drop_columns([n for n in data.column_names if n.startswith("__index_level_")])
    table = named(path, data.column_names, list(map(_text, data)), 1 + np.arange(len(data)))
    typed = (column.name for column in data.schema if "string" not in str(column.type))
    table.stored = {name.strip(): table.row_numbers for name in typed}
    return table


def _text(column: Cells) -> Cells:
    if getattr(column.type, "extension_name", "") == "pandas.period":
        column = pa.chunked_array([column.to_pandas().dt.to_timestamp()])
    if pa.types.is_duration(column.type):
        column = pa.chunked_array([pa.array(column.to_pandas() / pd.Timedelta(days=1))])
    if pa.types.is_timestamp(column.type):
        with suppress(pa.ArrowInvalid):  # it has fractions of a second, which stay
            column = column.cast(pa.timestamp("s", column.type.tz))
        text = column.cast(pa.string()).fill_null("")
        days = pc.replace_substring_regex(text, " 00:00:00$", "")
        return text if pc.any(pc.match_substring(days, " ")).as_py() else days
    with suppress(pa.ArrowException):  # lists, structs and raw bytes have no cast
        return column.cast(pa.string()).fill_null("")
    return pa.chunked_array([["" if x is None else str(x) for x in column.to_pylist()]], "string")
