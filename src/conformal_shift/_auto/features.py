"""The columns that models learn from."""

from collections.abc import Collection
from typing import Any

import numpy as np

from conformal_shift._core.checks import Floats, as_vector
from conformal_shift._core.rows import as_frame
from conformal_shift._tables.frames import Column, read_columns, read_like
from conformal_shift._tables.table import key
from conformal_shift._trust.evidence import Finding


class Features:
    """In the alphabet's order, so that the order of a table's columns changes nothing."""

    def __init__(self, X: Any, categorical: Collection[Any], *not_features: Any) -> None:
        categorical = [categorical] if isinstance(categorical, str) else categorical
        columns = read_columns(X, categorical, parse=True)
        self.names = np.array([column.name for column in columns], dtype=object)
        if absent := [name for name in categorical if name not in self.names.tolist()]:
            raise ValueError(f"categorical names {absent[0]!r}, which is no column of X")
        self.columns, self.notes = [], []
        for column in sorted(columns, key=lambda c: (key(str(c.name)), str(c.name))):
            if column.name in not_features:
                continue
            if reason := _why_unusable(column):
                text = f"The column {column.name!r} was left out: it {reason}."
                self.notes.append(Finding("note", text))
            else:
                self.columns.append(column.take([]))
        if not self.columns:
            reasons = (note.text for note in self.notes)
            raise ValueError(" ".join(["the labelled table has no usable feature.", *reasons]))

    def read(self, X: Any) -> list[Column]:
        for column in (columns := read_like(X, self.columns)):
            if np.isinf(column.values).any():
                raise ValueError(f"the column {column.name!r} holds infinity: make it a gap")
        return columns


def complete(X: Any, name: Any) -> Floats:
    """A column of numbers that every row must have."""
    (column,) = read_like(as_frame(X).filter([name]), [Column(name, "number", np.empty(0))])
    return as_vector(column.values, f"the column {name!r}", finite=True)


def _why_unusable(column: Column) -> str | None:
    if column.kind == "empty":
        return "is empty in the labelled table"
    if column.kind == "category" and len(column.levels) > 0.9 * len(column.values):
        return "has a new text in nearly every row, as an identifier does"
    return None
