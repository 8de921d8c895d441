"""The one way in for users' tables, whatever their format."""

from pathlib import Path

from conformal_shift._tables import delimited, excel, parquet
from conformal_shift._tables.limits import check_bytes
from conformal_shift._tables.margins import without_margins
from conformal_shift._tables.numbers import decimal_mark
from conformal_shift._tables.table import Layout, Table

READERS = {".xlsx": excel, ".xlsm": excel, ".xls": excel, ".parquet": parquet, ".pq": parquet}
OTHER_FORMATS = {".xlsb", ".ods", ".numbers", ".zip", ".xz", ".json"}


def read_table(path: Path, layout: Layout) -> Table:
    check_file(path)
    try:
        table = READERS.get(path.suffix.lower(), delimited).read(path, layout)
    except ValueError as error:
        raise ValueError(f"{path}: {error}") from None
    if not len(table):
        raise ValueError(f"{path}: it has no rows below the header")
    table.decimal = layout.decimal or decimal_mark(table)
    return without_margins(table)


def check_file(path: Path) -> None:
    """What can be refused without reading it."""
    if (suffix := path.suffix.lower()) in OTHER_FORMATS:
        raise ValueError(f"{path}: {suffix} files are not read: save it as .csv, .xlsx or .parquet")
    check_bytes(path.stat().st_size, f"{path}: it")
