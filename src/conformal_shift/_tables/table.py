"""A user's table with every cell as text, so that it can be written back unchanged."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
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
    encoding: str = "utf-8"
    header_row: int | None = None
    sheet: str | None = None


@dataclass(frozen=True)
class Grid:
    """What a format's reader returns: the header's cells, and the columns below them."""

    header: list[str]
    header_row: int
    columns: list[Cells]
    row_numbers: Rows
    usual_decimal: str | None = "."  # None where the format suggests neither mark
    notes: tuple[str, ...] = ()


@dataclass(frozen=True)
class Table:
    source: str
    columns: dict[str, Cells]
    row_numbers: Rows  # as a spreadsheet shows them
    decimal: str | None  # None if the file does not show which mark it uses
    notes: tuple[str, ...] = ()

    def __len__(self) -> int:
        return len(self.row_numbers)

    def find(self, name: str) -> str | None:
        """The table's own spelling of a name, whatever its letter case and spacing."""
        if name in self.columns:
            return name
        matches = self._by_key.get(key(name), [])
        if len(matches) > 1:
            raise ValueError(f"{self.source}: {name!r} could mean any of {listing(matches)}")
        return matches[0] if matches else None

    def require(self, name: str, purpose: str) -> str:
        if (found := self.find(name)) is None:
            raise ValueError(
                f"{self.source} has no column {name!r} ({purpose}); "
                f"its columns are {listing(self.columns)}"
            )
        return found

    def refuse(self, name: str, wrong: Mask, problem: str) -> None:
        """If any of the column's cells is wrong, raise an error that points at the first."""
        if len(rows := np.flatnonzero(wrong)):
            cell = self.columns[name][int(rows[0])].as_py().strip()
            more = f" (and {len(rows) - 1:,} more)" if len(rows) > 1 else ""
            raise ValueError(
                f"{self.source}, column {name!r}, row {self.row_numbers[rows[0]]}{more}: "
                f"{repr(shortened(cell)) if cell else 'an empty cell'} {problem}"
            )

    @cached_property
    def _by_key(self) -> dict[str, list[str]]:
        spellings = defaultdict(list)
        for name in self.columns:
            spellings[key(name)].append(name)
        return spellings


def key(name: str) -> str:
    """What two spellings of one column name have in common."""
    return re.sub(r"[\s_-]", "", unicodedata.normalize("NFKC", name).casefold())


def shortened(text: str, most: int = 60) -> str:
    return text if len(text) <= most else f"{text[: most - 1]}…"


def listing(names: Iterable[str], most: int = 12) -> str:
    shown = [repr(shortened(name)) for name in islice(names, most + 1)]
    return ", ".join(shown[:most] + ["…"] * (len(shown) > most))
