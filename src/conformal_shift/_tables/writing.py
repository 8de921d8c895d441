"""The user's rows with our columns added, as CSV that a spreadsheet will not run."""

from collections.abc import Collection, Mapping
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from conformal_shift._tables.numbers import ANY_NUMBER, matches
from conformal_shift._tables.table import Cells, Table

BATCH = 50_000
SUFFIX = "_input"


def renamed(theirs: Collection[str], ours: Collection[str]) -> dict[str, str]:
    """New names for those of the user's columns that have one of our names."""
    names = {}
    for name in [name for name in theirs if name in ours]:
        names[name] = name + SUFFIX
        while names[name] in theirs:
            names[name] += SUFFIX
    return names


def write_table(path: Path, table: Table, added: Mapping[str, NDArray]) -> None:
    new_names = renamed(table.columns, added)
    header = [*(new_names.get(name, name) for name in table.columns), *added]
    columns = list(table.columns.values())
    if table.row_labels is not None:
        header, columns = ["", *header], [table.row_labels, *columns]
    with path.open("w", encoding="utf-8", newline="") as file:
        file.write(",".join(_as_text(pa.chunked_array([header])).to_pylist()) + "\n")
        for start in range(0, len(table), BATCH):
            fields = [_as_text(cells.slice(start, BATCH)) for cells in columns]
            fields += [_ours(values[start : start + BATCH]) for values in added.values()]
            file.write("\n".join(pc.binary_join_element_wise(*fields, ",").to_pylist()) + "\n")


def _ours(values: NDArray) -> Cells:
    """Floats are written in full: a rounded end could move an outcome out of its interval."""
    cells = pa.chunked_array([pa.array(values, from_pandas=True)]).cast(pa.string()).fill_null("")
    return cells if np.issubdtype(values.dtype, np.number) else _as_text(cells)


def defused(cells: Cells) -> Cells:
    """With an apostrophe before each cell that a spreadsheet would run as a formula."""
    like_formula = pc.match_substring_regex(cells, r"^(?:[=@\t\r]|[-+][\s\S])").to_numpy()
    if not like_formula.any():
        return cells
    formula = like_formula & ~matches(cells, rf"\s*(?:{ANY_NUMBER}%?|-inf)\s*")
    return pc.if_else(formula, pc.binary_join_element_wise("'", cells, ""), cells)


def _as_text(cells: Cells) -> Cells:
    cells = defused(cells)
    special = pc.match_substring_regex(cells, r'[",;\t\r\n]')
    if pc.any(special).as_py():
        quoted = pc.binary_join_element_wise('"', pc.replace_substring(cells, '"', '""'), '"', "")
        cells = pc.if_else(special, quoted, cells)
    return cells
