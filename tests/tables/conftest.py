import pytest

from conformal_shift._tables.reading import read_table
from conformal_shift._tables.table import Layout


@pytest.fixture
def read(tmp_path):
    def saved_and_read(content, name="table.csv", **layout):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_table(tmp_path / name, Layout(**layout))

    return saved_and_read


@pytest.fixture
def column(read):
    """A table whose column x has these cells."""

    def with_cells(cells, **layout):
        return read("id\tx\n" + "".join(f"r\t{cell}\n" for cell in cells), **layout)

    return with_cells
