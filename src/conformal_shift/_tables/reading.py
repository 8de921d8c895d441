"""The one way in for users' tables, whatever their format."""

from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import zip_longest
from pathlib import Path

import numpy as np
import pyarrow.compute as pc

from conformal_shift._tables import delimited, excel, parquet
from conformal_shift._tables.limits import check_bytes
from conformal_shift._tables.numbers import decimal_mark
from conformal_shift._tables.table import Cells, Grid, Layout, Mask, Table, key

READERS = {".xlsx": excel.read, ".xlsm": excel.read, ".parquet": parquet.read, ".pq": parquet.read}
OTHER_FORMATS = {".xls", ".xlsb", ".ods", ".numbers", ".zip", ".gz", ".json"}
TOTALS = {"total", "totals", "grandtotal"}


def read_table(path: Path, layout: Layout) -> Table:
    check_file(path)
    with _naming(path):
        grid = READERS.get(path.suffix.lower(), delimited.read)(path, layout)
        return _tidy(str(path), grid, layout.decimal)


def check_file(path: Path) -> None:
    """What can be refused without reading it."""
    with _naming(path):
        if (suffix := path.suffix.lower()) in OTHER_FORMATS:
            raise ValueError(f"{suffix} files are not read: save it as .csv, .xlsx or .parquet")
        check_bytes(path.stat().st_size)


@contextmanager
def _naming(path: Path) -> Iterator[None]:
    try:
        yield
    except ValueError as error:
        raise ValueError(f"{path}: {error}") from None


def _tidy(source: str, grid: Grid, decimal: str | None) -> Table:
    """Without blank rows and unused columns, and with a name for each column."""
    used = np.zeros(len(grid.row_numbers), bool)
    for cells in grid.columns:
        if not used.all():
            used |= _filled(cells)
    if not used.any():
        raise ValueError("it has no rows below the header")
    columns = _named(grid)
    if not used.all():
        columns = {name: cells.filter(used) for name, cells in columns.items()}
    numbers = grid.row_numbers[used]
    _refuse_totals(next(iter(columns.values())), numbers[-1])
    mark = decimal or decimal_mark(columns.values(), grid.usual_decimal)
    return Table(source, columns, numbers, mark, tuple(f"{source}: {n}." for n in grid.notes))


def _named(grid: Grid) -> dict[str, Cells]:
    names = [name.strip() for name in grid.header]
    where = f" in row {grid.header_row}" if grid.header_row else ""
    advice = ", or give --header-row if the names are in another row" if grid.header_row else ""
    if repeated := [name for name, count in Counter(names).items() if name and count > 1]:
        raise ValueError(f"two columns are called {repeated[0]!r}{where}: rename one{advice}")
    columns = {}
    for place, (cells, name) in enumerate(zip_longest(grid.columns, names), 1):
        if name:
            columns[name] = cells
        elif cells is not None and _filled(cells).any():
            raise ValueError(f"column {place} has no name{where}: name or delete it{advice}")
    return columns


def _refuse_totals(first_column: Cells, last_row: int) -> None:
    last = first_column[-1].as_py()
    if key(last) in TOTALS and pc.index(first_column, last).as_py() == len(first_column) - 1:
        raise ValueError(f"row {last_row} is a row of totals, not of data: delete it")


def _filled(cells: Cells) -> Mask:
    return pc.not_equal(pc.utf8_trim_whitespace(cells), "").to_numpy()
