"""Cells as categories. Letter case, spacing and a last full stop do not make a new one."""

from unicodedata import normalize

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from conformal_shift._tables.table import Cells, Rows


def categories(*columns: Cells) -> tuple[Rows, list[str]]:
    """A code for each cell of the columns in turn, and each code's first spelling.

    Codes follow the alphabet, so they do not depend on the rows' order.
    """
    chunks = [chunk for column in columns for chunk in column.chunks]
    cells = pc.utf8_trim_whitespace(pa.chunked_array(chunks, pa.string()))
    names = (spellings := cells.unique()).to_numpy(zero_copy_only=False)
    keys = np.array([_key(name) for name in names], object)
    _, first, codes = np.unique(keys, return_index=True, return_inverse=True)
    return codes[pc.index_in(cells, spellings).to_numpy()], names[first].tolist()


def _key(name: str) -> str:
    whole, _, fraction = name.replace(",", ".").partition(".")
    if whole.removeprefix("-").isdigit() and fraction in ("0", "00"):
        return whole  # a column of codes with a gap in it is often saved as 1.0, 2.0
    return " ".join(normalize("NFKC", name).casefold().split()).rstrip(".") or name
