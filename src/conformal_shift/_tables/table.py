"""A user's table with every cell as text, so that it can be written back unchanged."""

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import cache
from itertools import islice
from typing import TypeAlias

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

Cells: TypeAlias = pa.ChunkedArray
Mask = NDArray[np.bool_]
Rows = NDArray[np.intp]


@dataclass(frozen=True)
class Layout:
    """What the user has said about a file. None means: find it out."""

    separator: str | None = None
    decimal: str | None = None
    encoding: str | None = None
    header_row: int | None = None
    sheet: str | None = None


@dataclass
class Table:
    source: str
    columns: dict[str, Cells]
    row_numbers: Rows  # as a spreadsheet shows them
    decimal: str | None = "."  # None if the file does not show which mark it uses
    notes: list[str] = field(default_factory=list)  # parsing a column may add to them
    row_labels: Cells | None = None  # an unnamed first column, which is no feature
    stored: dict[str, Rows] = field(default_factory=dict)  # the rows that held numbers, not text

    def __len__(self) -> int:
        return len(self.row_numbers)

    def find(self, name: str) -> str | None:
        """The table's own spelling of a name, whatever its letter case and spacing."""
        found = [name] if name in self.columns else [x for x in self.columns if key(x) == key(name)]
        if len(found) > 1:
            raise ValueError(f"{self.source}: {quoted(name)} could mean any of {listing(found)}")
        return found[0] if found else None

    def require(self, name: str, purpose: str) -> str:
        if (found := self.find(name)) is None:
            others = f"its columns are {listing(self.columns)}"
            raise ValueError(f"{self.source} has no column {quoted(name)} ({purpose}); {others}")
        return found

    def refuse(self, name: str, wrong: Mask, problem: str) -> None:
        """If any of the column's cells is wrong, raise an error that says how many, and which."""
        if len(rows := np.flatnonzero(wrong)):
            cell = self.columns[name][int(rows[0])].as_py().strip()
            where = f"{self.source}, column {quoted(name)}, {which(self.row_numbers[rows])}"
            raise ValueError(f"{where}: {quoted(cell) if cell else 'an empty cell'} {problem}")

    def note(self, text: str) -> None:
        if (note := f"{self.source}: {text}.") not in self.notes:
            self.notes.append(note)

    def only(self, rows: Rows | Mask) -> "Table":
        kept = np.zeros(len(self), bool)
        kept[rows] = True  # to filter is quicker than to take, which joins a column's chunks
        columns = {name: cells.filter(kept) for name, cells in self.columns.items()}
        labels = self.row_labels and self.row_labels.filter(kept)
        return replace(self, columns=columns, row_numbers=self.row_numbers[kept], row_labels=labels)

    def is_text(self, name: str) -> Mask:
        return ~np.isin(self.row_numbers, self.stored.get(name, ()))


@cache
def key(name: str) -> str:
    """What two spellings of one column name have in common."""
    return re.sub(r"[\s_-]", "", unicodedata.normalize("NFKC", name).casefold())


def quoted(text: str, most: int = 60) -> str:
    shown = text if len(text) <= most else f"{text[: most - 1]}…"
    return "'" + "".join(letter if letter.isprintable() else " " for letter in shown) + "'"


def listing(names: Iterable[str], most: int = 12) -> str:
    shown = [quoted(name) for name in islice(names, most + 1)]
    return ", ".join(shown[:most] + ["…"] * (len(shown) > most))


def which(rows: Rows | list[int]) -> str:
    others = ", ".join(map(str, rows[1:6])) + (", …" if len(rows) > 6 else "")
    return f"row {rows[0]}" + (f" (and {len(rows) - 1:,} more: {others})" if others else "")
