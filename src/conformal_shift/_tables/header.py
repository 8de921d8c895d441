"""Which of a file's first rows names the columns."""

import re
from collections.abc import Sequence
from statistics import median_low

from conformal_shift._tables.numbers import ANY_NUMBER

ROWS_SEARCHED = 200


def header_index(rows: Sequence[Sequence[str]], header_row: int | None) -> int:
    """The first row that spans the table. Titles and export details above it do not."""
    filled = [[i for i, cell in enumerate(row) if cell.strip()] for row in rows]
    if not any(filled):
        raise ValueError("it is empty")
    if header_row is not None:
        if header_row > len(rows) or not filled[header_row - 1]:
            raise ValueError(f"row {header_row}, given as the header row, is empty")
        return header_row - 1
    fullest = max(map(len, filled))
    reach = median_low(places[-1] for places in filled if 2 * len(places) > fullest)
    index = next(
        i for i, places in enumerate(filled) if 2 * len(places) > fullest and len(rows[i]) > reach
    )
    if all(re.fullmatch(ANY_NUMBER, rows[index][i].strip()) for i in filled[index]):
        raise ValueError(
            f"row {index + 1} holds numbers, and no row above it names every column: "
            "add the names, or give --header-row"
        )
    return index
