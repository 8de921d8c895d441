"""Tables of text, such as CSV and TSV, compressed or not."""

import csv
import io
import re
from collections import Counter
from itertools import islice
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from charset_normalizer import from_bytes
from pyarrow.csv import ConvertOptions, InvalidRow, ParseOptions, ReadOptions, read_csv

from conformal_shift._tables import limits
from conformal_shift._tables.header import ROWS_SEARCHED, header_index, is_number, named
from conformal_shift._tables.numbers import matches
from conformal_shift._tables.table import Cells, Layout, Table, quoted, which

SEPARATORS = "\t;,|"  # a tie goes to the earlier, since commas are also decimal marks
PADDING = re.compile(r'("[^"]*")|^ +| +(?=\r?$)|(?<= ) +', re.MULTILINE)
BLOCK = 2**23  # bytes; the longest row must fit
ENCODINGS = ["utf_8", "utf_16", "cp1252"]


def read(path: Path, layout: Layout) -> Table:
    text, encoding = _text(path, layout.encoding)
    separator = _separator(text, layout.separator)
    if separator == " " and _regularity(tight := PADDING.sub(r"\1", text)) > _regularity(text):
        text = tight  # the columns were aligned
    rows = _first_rows(text, separator, ROWS_SEARCHED + (layout.header_row or 0))
    second = rows[1] if text.startswith('"') and len(rows) > 1 else []
    if any(map(is_number, second)) and second[-1] and len(second) == len(rows[0]) + 1 > 2:
        rows[0].insert(0, "")  # R's write.table leaves no place for its row labels
    index = header_index(rows, layout.header_row)
    if separator == " " and rows[index][0] == "#" and len(rows[index]) > len(rows[-1]):
        del rows[index][0]  # NumPy writes the names as a comment
    width = _width(rows[index], rows[index + 1 :])
    limits.check_shape(breaks := max(text.count("\n", 0, -2), text.count("\r", 0, -2)), width)
    columns, odd = _body(text, separator, width, index + 1)
    numbers = np.setdiff1d(index + 2 + np.arange(len(columns[0]) + len(odd)), list(odd), True)
    table = named(path, rows[index], columns, numbers)
    if breaks >= (last := table.row_numbers.max(initial=0)):
        _check_quotes(table, separator, width, index + 1)
    if faulty := [n for n, line in odd.items() if line.replace(separator, "").strip()]:
        if not 0 < last < faulty[0] or any(separator in odd[n] for n in faulty):
            raise ValueError(
                f"{which(faulty)} does not have the table's {width} fields: look for a stray "
                f"separator or quote in {quoted(odd[faulty[0]])}, or give --separator"
            )
        table.note(f"left out {which(faulty)}, a remark below the table")
    if encoding == "cp1252" and not layout.encoding:
        table.note("read as Windows-1252 (see --encoding)")
    table.decimal = None if separator == ";" else "."
    return table


def _text(path: Path, encoding: str | None) -> tuple[str, str]:
    try:
        with pa.input_stream(path, "gzip" if path.suffix == ".GZ" else "detect") as stream:
            limits.check_bytes(len(data := stream.read(limits.MOST_BYTES + 1)))
        if not encoding:
            # With no sample it takes the first that decodes. With one, UTF-8 may pass for cp1252.
            encoding = from_bytes(data, steps=1, chunk_size=0, cp_isolation=ENCODINGS)[0].encoding
        text = data.decode(encoding)
    except (OSError, UnicodeError, IndexError):
        text = "\0"
    except LookupError:
        raise ValueError(f"there is no encoding called {quoted(str(encoding))}") from None
    if "\0" in text:
        raise ValueError("it is damaged, or is not plain text: give the right --encoding")
    return text.removeprefix("\ufeff"), str(encoding)


def _separator(text: str, given: str | None) -> str:
    if given is None:
        usual = max(SEPARATORS, key=lambda separator: _regularity(text, separator))
        return " " if _is_spaced(PADDING.sub(r"\1", text[:99_999]), usual) else usual
    separator = {"tab": "\t", r"\t": "\t", "space": " "}.get(given, given)
    if len(separator.encode()) != 1 or separator in '"\r\n':
        raise ValueError(f"--separator is one ASCII character, tab or space, not {quoted(given)}")
    return separator


def _is_spaced(text: str, rival: str) -> bool:
    """One column has spaces too, but seldom in its name, around numbers and in most rows."""
    unquoted = re.sub(r'(?<!\S)"[^"\r\n]*"(?!\S)', "", text)
    regular = _regularity(text, fewest=1) == _regularity(text) > 2 * _regularity(unquoted, rival)
    return regular and bool(re.match(r"\s*\S+ ", text)) and any(map(is_number, text.split()))


def _first_rows(text: str, separator: str, count: int) -> list[list[str]]:
    csv.field_size_limit(BLOCK)
    reader = csv.reader(io.StringIO(text[:BLOCK], newline=""), delimiter=separator)
    return list(islice(reader, count))


def _regularity(text: str, separator: str = " ", fewest: int = 2) -> int:
    """How many rows this separator cuts into the same number of fields."""
    rows = _first_rows(text[: BLOCK // 8], separator, ROWS_SEARCHED)
    return max(Counter(len(row) for row in rows if len(row) >= fewest).values(), default=0)


def _width(header: list[str], below: list[list[str]]) -> int:
    """The header's, unless the header or the rows alone end in a separator."""
    widths = Counter(len(row) for row in below if "".join(row).strip())
    last_name = max(i for i, name in enumerate(header, 1) if name.strip())
    return max(last_name, *(width for width, _ in widths.most_common(1)), 1)


def _body(text: str, separator: str, width: int, top: int) -> tuple[list[Cells], dict[int, str]]:
    """The columns below the `top` rows, and by row number the lines of another width."""
    odd, names = {}, [str(i) for i in range(width)]

    def skip(row: InvalidRow) -> str:
        odd[row.number] = row.text
        return "skip"

    read = ReadOptions(column_names=names, skip_rows_after_names=top, block_size=BLOCK)
    read.use_threads = False  # or the rows would have no numbers
    parse = ParseOptions(delimiter=separator, newlines_in_values=True, invalid_row_handler=skip)
    parse.ignore_empty_lines = False  # they count in row numbers
    convert = ConvertOptions(column_types=dict.fromkeys(names, pa.string()))
    try:
        return read_csv(pa.BufferReader(text.encode()), read, parse, convert).columns, odd
    except pa.ArrowInvalid:
        raise ValueError("a row has no end within 8 MiB: look for a quote left open") from None


def _check_quotes(table: Table, separator: str, width: int, header_row: int) -> None:
    """A stray quote makes one cell of all the rows up to the next quote, or to the end."""
    number = rf"(?s).*(?:\n|\Q{separator}\E) *-?\d[\d.,:/ -]*(?:\r?\n|\Q{separator}\E).*"
    row_numbers = np.append(header_row, table.row_numbers)
    for name, below in table.columns.items():
        cells = pa.chunked_array([[name], *below.chunks], pa.string())
        suspect = ~pc.ascii_is_printable(cells).to_numpy()  # far quicker than the patterns
        cells, places = cells.filter(suspect), row_numbers[suspect]
        breaks = pc.count_substring_regex(cells, r"[\r\n]\s*\S").to_numpy()
        fields = pc.count_substring(cells, separator).to_numpy()
        rows = (breaks > 0) & (fields >= width - 1) & (np.sum(breaks > 0) <= max(1, len(table) / 2))
        lost = f"opens a quote that takes in {breaks[rows].sum():,} of the lines below it"
        if (sure := rows & (fields == breaks * (width - 1)) & matches(cells, number)).any():
            raise ValueError(f"{which(places[sure])} {lost}: delete the quote in {quoted(name)}")
        if rows.any():
            table.note(f"{which(places[rows])} {lost}: if they are rows, delete it")
