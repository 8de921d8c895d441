"""CSV and TSV files."""

import csv
import io
from collections import Counter
from itertools import islice
from pathlib import Path

import numpy as np
import pyarrow as pa
from pyarrow import csv as arrow_csv

from conformal_shift._tables.header import ROWS_SEARCHED, header_index
from conformal_shift._tables.limits import check_shape
from conformal_shift._tables.table import Cells, Grid, Layout, Rows, shortened

SEPARATORS = "\t;,|"  # a tie goes to the earlier, since commas are also decimal marks
BLOCK = 2**23  # bytes; the longest row must fit


def read(path: Path, layout: Layout) -> Grid:
    data = _as_utf8(path, layout.encoding)
    head = data[:BLOCK].decode(errors="ignore")
    separator = _separator(head, layout.separator)
    rows, lines = _first_rows(head, separator, ROWS_SEARCHED + (layout.header_row or 0))
    index = header_index(rows, layout.header_row)
    width = _width(rows[index], rows[index + 1 :])
    check_shape(max(data.count(b"\n"), data.count(b"\r")), width)
    if not any(rows[index + 1 :]) and len(rows) < ROWS_SEARCHED:
        raise ValueError("it has no rows below the header")
    columns, numbers = _body(data, separator, width, lines[index], index + 1)
    _check_last_quote(data, columns[-1], numbers)
    return Grid(rows[index], index + 1, columns, numbers, None if separator == ";" else ".")


def _as_utf8(path: Path, encoding: str) -> bytes:
    advice = "save it as CSV UTF-8, or give its --encoding, such as cp1252 or utf-16"
    try:
        text = path.read_bytes().decode(encoding)
    except LookupError:
        raise ValueError(f"there is no encoding called {encoding!r}") from None
    except UnicodeError:
        raise ValueError(f"it is not {encoding} text: {advice}") from None
    if "\0" in text:
        raise ValueError(f"it is not {encoding} text: {advice}")
    return text.removeprefix("\ufeff").encode()


def _separator(head: str, given: str | None) -> str:
    if given is None:
        return max(SEPARATORS, key=lambda separator: _regularity(head, separator))
    separator = "\t" if given in ("tab", r"\t") else given
    if len(separator.encode()) != 1 or separator in '"\r\n':
        raise ValueError(f"the separator must be one ASCII character or 'tab', not {given!r}")
    return separator


def _first_rows(head: str, separator: str, count: int) -> tuple[list[list[str]], list[int]]:
    """The rows, and the line on which each ends."""
    csv.field_size_limit(BLOCK)
    reader = csv.reader(io.StringIO(head, newline=""), delimiter=separator)
    found = [(row, reader.line_num) for row in islice(reader, count)]
    return [row for row, _ in found], [line for _, line in found]


def _regularity(head: str, separator: str) -> int:
    """How many rows this separator cuts into the same number of fields."""
    rows, _ = _first_rows(head, separator, ROWS_SEARCHED)
    return max(Counter(len(row) for row in rows if len(row) > 1).values(), default=0)


def _width(header: list[str], below: list[list[str]]) -> int:
    """The header's, unless the header or the rows alone end in a separator."""
    widths = Counter(len(row) for row in below if "".join(row).strip())
    named = max(i for i, name in enumerate(header, 1) if name.strip())
    return max(named, *(width for width, _ in widths.most_common(1)), 1)


def _body(
    data: bytes, separator: str, width: int, header_line: int, header_row: int
) -> tuple[list[Cells], Rows]:
    blank: list[int] = []
    ragged: list[str] = []

    def odd_row(row: arrow_csv.InvalidRow) -> str:
        place = row.number - header_line - 1
        if not row.text.replace(separator, "").strip():
            blank.append(place)
            return "skip"
        ragged.append(
            f"row {header_row + 1 + place} has {row.actual_columns} fields where the table has "
            f"{width}: look for a stray {separator!r} or quote in {shortened(row.text)!r}"
        )
        return "error"

    names = [str(i) for i in range(width)]
    try:
        table = arrow_csv.read_csv(
            pa.BufferReader(data),
            arrow_csv.ReadOptions(
                column_names=names, skip_rows=header_line, block_size=BLOCK, use_threads=False
            ),
            arrow_csv.ParseOptions(
                delimiter=separator,
                newlines_in_values=True,
                ignore_empty_lines=False,  # they count in row numbers
                invalid_row_handler=odd_row,
            ),
            arrow_csv.ConvertOptions(column_types=dict.fromkeys(names, pa.string())),
        )
    except pa.ArrowInvalid as error:
        unreadable = f"a quote may be left open, since it cannot be read as CSV ({error})"
        raise ValueError(ragged[0] if ragged else unreadable) from None
    return table.columns, header_row + 1 + np.delete(np.arange(len(table) + len(blank)), blank)


def _check_last_quote(data: bytes, last_column: Cells, numbers: Rows) -> None:
    """An open quote in the last column would silently swallow all the rows after it."""
    cell = last_column[-1].as_py() if len(last_column) else ""
    if len(cell.splitlines()) > 1 and set(cell) & set("\r\n") and data[-99:].rstrip()[-1:] != b'"':
        raise ValueError(f"row {numbers[-1]} opens a quote that is never closed")
