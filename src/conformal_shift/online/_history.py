"""The rows of an (x, y) stream, held as the plain values that JSON can save."""

from dataclasses import dataclass, field
from math import isfinite
from typing import Any

import numpy as np
import pandas as pd

from conformal_shift._core.checks import as_numbers
from conformal_shift._core.rows import as_frame, columns_of, is_polars, with_columns


@dataclass
class History:
    """The first rows fix the columns: a DataFrame's names, or None for an array of numbers."""

    columns: list[Any] | None = None
    X: list[list[Any]] = field(default_factory=list)
    y: list[Any] = field(default_factory=list)

    def checked(self, X: Any) -> tuple[list[list[Any]], list[Any] | None]:
        """The values of new rows, and their columns."""
        if is_polars(X):  # a stream that began without names goes on by position
            X = X.to_numpy() if self.X and self.columns is None else as_frame(X)
        if self.X and (self.columns is None) != (columns_of(X) is None):
            raise ValueError("X must be a DataFrame in every round, or in none")
        X = with_columns(X, self.columns)
        if (columns := columns_of(X)) is not None:
            rows = [plain(row, "X") for row in X.to_numpy(dtype=object)]
            return rows, plain(columns, "X's column names")
        array = as_numbers(X, "X", finite=True)
        if array.ndim != 2:
            raise ValueError(f"X must be of shape (rows, features), not {array.shape}")
        if self.X and array.shape[1] != len(self.X[0]):
            raise ValueError(f"X has {array.shape[1]} features, not {len(self.X[0])} as before")
        return array.tolist(), None

    def table(self, rows: list[list[Any]]) -> Any:
        """Rows in the form that the estimator gets."""
        return np.array(rows) if self.columns is None else pd.DataFrame(rows, columns=self.columns)

    def part(self, places: np.ndarray) -> tuple[Any, np.ndarray]:
        chosen = places.tolist()
        return self.table([self.X[i] for i in chosen]), np.array([self.y[i] for i in chosen])


def plain(values: Any, name: str) -> list[Any]:
    cells = [value.item() if isinstance(value, np.generic) else value for value in values]
    for cell in cells:
        if not (isinstance(cell, str | int) or (isinstance(cell, float) and isfinite(cell))):
            raise ValueError(f"{name} must hold finite numbers or text, not {cell!r}")
    return cells
