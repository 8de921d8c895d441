"""Rows of whatever a scikit-learn estimator takes: arrays, lists, DataFrames, sparse matrices."""

from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse

from conformal_shift._core.checks import Floats


def count(X: Any) -> int:
    return int(X.shape[0]) if hasattr(X, "shape") else len(X)


def columns_of(X: Any) -> list[Any] | None:
    return list(X.columns) if isinstance(X, pd.DataFrame) else None


def with_columns(X: Any, columns: list[Any] | None) -> Any:
    """A DataFrame with its columns in the given order; anything else as it is."""
    if columns is None or not isinstance(X, pd.DataFrame):
        return X
    if odd := [*(c for c in columns if c not in X), *(c for c in X if c not in columns)]:
        raise ValueError(f"source and target must have the same columns, but only one has {odd}")
    return X[columns]


def stack(first: Any, second: Any) -> Any:
    if isinstance(first, pd.DataFrame) != isinstance(second, pd.DataFrame):
        raise ValueError("source and target must both be DataFrames, or neither")
    if isinstance(first, pd.DataFrame | pd.Series):
        return pd.concat([first, with_columns(second, columns_of(first))], ignore_index=True)
    if sparse.issparse(first):
        return sparse.vstack([first, second], format="csr")
    if isinstance(first, list) and isinstance(second, list):
        return first + second
    return np.concatenate([first, second])


def fingerprints(X: Any) -> NDArray[np.uint64]:
    """A hash of each row's values, whatever its index, position or numeric type."""
    if sparse.issparse(X):
        rows = X.tolil().astype(float)
        X = [repr(row) for row in zip(rows.rows, rows.data, strict=True)]
    table = X if isinstance(X, pd.DataFrame) else pd.DataFrame(np.reshape(X, (count(X), -1)))
    numeric = table.select_dtypes(["number", "bool"]).columns
    floats = table.astype(dict.fromkeys(numeric, float))
    return pd.util.hash_pandas_object(floats, index=False).to_numpy()


def uniforms(X: Any, seed: int) -> Floats:
    """A uniform draw for each row, fixed by the seed and the row's values.

    A stream of draws would give every row the same one when rows come one call at a time. Equal
    rows of one call still get a draw each.
    """
    rows = pd.Series(fingerprints(X))
    salted = pd.DataFrame({"seed": seed, "row": rows, "copy": rows.groupby(rows).cumcount()})
    mixed = pd.util.hash_array(pd.util.hash_pandas_object(salted, index=False).to_numpy())
    return (mixed >> np.uint64(11)) / 2.0**53
