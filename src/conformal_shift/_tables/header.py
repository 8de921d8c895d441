"""Which of a file's first rows names the columns, and the table that they make."""

import re
from collections import Counter
from itertools import zip_longest
from pathlib import Path
from statistics import median_low

import numpy as np
import pyarrow.compute as pc

from conformal_shift._tables.numbers import ANY_NUMBER
from conformal_shift._tables.table import Cells, Rows, Table, quoted

ROWS_SEARCHED = 200
ADVICE = "or give --header-row if the names are in another row"
is_number = re.compile(rf"\s*{ANY_NUMBER}\s*").fullmatch


def header_index(rows: list[list[str]], header_row: int | None) -> int:
    """The first row that spans the table. Titles and comments above it do not."""
    filled = [[i for i, cell in enumerate(row) if cell.strip()] for row in rows]
    if not any(filled):
        raise ValueError("it is empty")
    if header_row is not None:
        if header_row > len(rows) or not filled[header_row - 1]:
            raise ValueError(f"row {header_row}, given as --header-row, is empty")
        return header_row - 1
    top = next((i for i, row in enumerate(rows) if filled[i] and row[0][:1] != "#"), 0)
    if top and (any(map(is_number, rows[top])) or re.fullmatch(r"#\w\S*", ",".join(rows[top - 1]))):
        top -= 1  # the last comment may hold the names
    fullest = max(map(len, filled[top:]))
    if filled[top] == [1] and len(rows[top]) == 2:
        return top  # one column, beside its row labels
    full = [i for i in range(top, len(rows)) if 2 * len(filled[i]) > fullest]
    reach = median_low(filled[i][-1] for i in full)
    index = next(i for i in full if len(rows[i]) > reach)
    for below in full[full.index(index) + 1 :][:1]:
        if set(filled[below][1:]) - set(filled[index]) and not any(map(is_number, rows[below])):
            index = below  # the row above names only groups of columns
    if all(is_number(rows[index][i]) for i in filled[index]):
        raise ValueError(f"row {index + 1} holds numbers, not names: add the names, {ADVICE}")
    return index


def named(path: Path, header: list[str], columns: list[Cells], row_numbers: Rows) -> Table:
    """Without blank rows and unused columns, and with a name for each column."""
    table, names = Table(str(path), {}, row_numbers), [name.strip() for name in header]
    if repeated := [name for name, count in Counter(names).items() if name and count > 1]:
        raise ValueError(f"two columns are called {quoted(repeated[0])}: rename one, {ADVICE}")
    used = np.zeros(len(table), bool)
    for place, (cells, name) in enumerate(zip_longest(columns, names[: len(columns)]), 1):
        rows = ~used | (not name)  # of a named column, only the rows that may yet be blank
        filled = pc.not_equal(pc.utf8_trim_whitespace(cells.filter(rows)), "").to_numpy()
        used[rows] |= filled
        if name:
            table.columns[name] = cells
        elif filled.any() and (table.columns or table.row_labels):
            raise ValueError(f"column {place} has no name: name or delete it, {ADVICE}")
        elif filled.any():
            table.row_labels = cells
            table.note(f"column {place} has no name, so it only labels the rows")
    return table if used.all() else table.only(used)
