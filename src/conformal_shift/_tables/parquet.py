"""Parquet files."""

from contextlib import suppress
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow.parquet import ParquetFile

from conformal_shift._tables.limits import check_shape
from conformal_shift._tables.table import Cells, Grid, Layout

UNNAMED_INDEX = "__index_level_"  # how pandas stores its row labels


def read(path: Path, _layout: Layout) -> Grid:
    try:
        with ParquetFile(path) as file:
            check_shape(file.metadata.num_rows, file.metadata.num_columns)
            table = file.read()
    except pa.ArrowException:
        raise ValueError("it is damaged, or is not a Parquet file") from None
    kept = [i for i, name in enumerate(table.column_names) if not name.startswith(UNNAMED_INDEX)]
    names = [table.column_names[i] for i in kept]
    return Grid(names, 0, [_text(table.column(i)) for i in kept], 1 + np.arange(len(table)))


def _text(column: Cells) -> Cells:
    if pa.types.is_timestamp(column.type):
        with suppress(pa.ArrowInvalid):  # it has fractions of a second, which stay
            column = column.cast(pa.timestamp("s", column.type.tz))
        text = column.cast(pa.string()).fill_null("")
        days = pc.replace_substring_regex(text, " 00:00:00$", "")
        return text if pc.any(pc.match_substring(days, " ")).as_py() else days
    try:
        return column.cast(pa.string()).fill_null("")
    except pa.ArrowException:  # lists, structs and raw bytes
        cells = ["" if value is None else str(value) for value in column.to_pylist()]
        return pa.chunked_array([cells], pa.string())
