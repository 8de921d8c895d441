"""Excel workbooks."""

import re
import warnings
from collections.abc import Iterator
from contextlib import closing
from datetime import datetime
from itertools import chain, islice, zip_longest
from pathlib import Path
from typing import Any
from zipfile import BadZipFile, ZipFile
from zlib import error as DamagedArchive

import numpy as np
import openpyxl
import pyarrow as pa

from conformal_shift._tables.header import ROWS_SEARCHED, header_index
from conformal_shift._tables.limits import check_bytes, check_shape
from conformal_shift._tables.table import Cells, Grid, Layout, key, listing

BATCH = 10_000


def read(path: Path, layout: Layout) -> Grid:
    try:
        with ZipFile(path) as archive:
            check_bytes(sum(member.file_size for member in archive.infolist()))
        with (
            warnings.catch_warnings(action="ignore"),  # of styles, which do not matter here
            closing(openpyxl.load_workbook(path, read_only=True, data_only=True)) as book,
        ):
            return _grid(*_choose_sheet(book.worksheets, layout.sheet), layout.header_row)
    except (BadZipFile, DamagedArchive, KeyError, SyntaxError):
        raise ValueError("it is damaged, has a password, or is not an .xlsx workbook") from None


def _choose_sheet(sheets: list[Any], wanted: str | None) -> tuple[Any, tuple[str, ...]]:
    """The sheet named, or else the first that holds a table, with a note if others do too."""
    if wanted is not None:
        if named := [sheet for sheet in sheets if key(sheet.title) == key(wanted)]:
            return named[0], ()
        raise ValueError(f"it has no sheet {wanted!r}, only {listing(s.title for s in sheets)}")
    first, *others = [s for s in sheets if s.sheet_state == "visible" and _has_table(s)] or sheets
    note = f"read the sheet {first.title!r}, not {listing(s.title for s in others)} (see --sheet)"
    return first, (note,) if others else ()


def _has_table(sheet: Any) -> bool:
    return sum(sum(map(bool, row)) > 1 for row in islice(_rows(sheet), ROWS_SEARCHED)) > 1


def _grid(sheet: Any, notes: tuple[str, ...], header_row: int | None) -> Grid:
    rows = _rows(sheet)
    top = list(islice(rows, ROWS_SEARCHED + (header_row or 0)))
    widest = max(map(len, top), default=0)
    index = header_index([row + [""] * (widest - len(row)) for row in top], header_row)
    columns = _columns(chain(top[index + 1 :], rows), len(top[index]))
    return Grid(top[index], index + 1, columns, index + 2 + np.arange(len(columns[0])), ".", notes)


def _columns(rows: Iterator[list[str]], width: int) -> list[Cells]:
    batches, count = [], 0
    while batch := list(islice(rows, BATCH)):
        width, count = max(width, *map(len, batch)), count + len(batch)
        check_shape(count, width)
        cells = [column[1:] for column in zip_longest([""] * width, *batch, fillvalue="")]
        batches.append(pa.table({str(i): column for i, column in enumerate(cells)}))
    if not batches:
        raise ValueError("it has no rows below the header")
    joined = pa.concat_tables(batches, promote_options="default")
    return [column.fill_null("") for column in joined.columns]


def _rows(sheet: Any) -> Iterator[list[str]]:
    sheet.reset_dimensions()  # some programs record a wrong size
    for cells in sheet.iter_rows():
        row = [_text(cell) for cell in cells]
        while row and not row[-1]:
            row.pop()
        yield row


def _text(cell: Any) -> str:
    value = cell.value
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, datetime):
        return value.isoformat(" ").removesuffix(" 00:00:00")
    if isinstance(value, int) and re.fullmatch("0+", cell.number_format):
        return str(value).zfill(len(cell.number_format))  # a code shown with leading zeros
    return "" if value is None else str(value)
