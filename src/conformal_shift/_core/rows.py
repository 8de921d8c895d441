"""Rows of whatever a scikit-learn estimator takes: arrays, lists, DataFrames, sparse matrices."""

import sys
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse

from conformal_shift._core.checks import Floats


def count(X: Any) -> int:
    return int(X.shape[0]) if hasattr(X, "shape") else len(X)


def is_polars(X: Any) -> bool:
    return "polars" in sys.modules and isinstance(X, sys.modules["polars"].DataFrame)


def columns_of(X: Any) -> list[Any] | None:
    return list(X.columns) if isinstance(X, pd.DataFrame) or is_polars(X) else None


def with_columns(X: Any, columns: list[Any] | None) -> Any:
    """A DataFrame with its columns in the given order; anything else as it is."""
    if columns is None or columns_of(X) is None:
        return X
    if odd := [*(c for c in columns if c not in X), *(c for c in X.columns if c not in columns)]:
        raise ValueError(f"source and target must have the same columns, but only one has {odd}")
    return X[columns]


def levels_of(*tables: Any) -> dict[Any, pd.Index]:
    """For each of pandas' categorical columns, the categories that it has in any of the tables."""
    frames = [X for X in tables if isinstance(X, pd.DataFrame)]
    names = {name for X in frames for name in X.select_dtypes("category")}
    found = {n: [X[n].astype("category").cat.categories for X in frames] for n in names}
    return {name: first.append(rest).unique() for name, (first, *rest) in found.items()}


def with_levels(X: Any, levels: Mapping[Any, pd.Index]) -> Any:
    """So that a code means the same category in every table."""
    if levels and isinstance(X, pd.DataFrame):
        X = X.copy()
        for name, known in levels.items():
            X[name] = X[name].astype("category").cat.set_categories(known)
    return X


def stack(first: Any, second: Any) -> Any:
    if isinstance(first, pd.DataFrame) != isinstance(second, pd.DataFrame):
        raise ValueError("source and target must both be pandas DataFrames, or neither")
    both = [first, with_columns(second, columns_of(first))]
    if isinstance(first, pd.DataFrame | pd.Series):
        return pd.concat([with_levels(X, levels_of(*both)) for X in both], ignore_index=True)
    if all(map(is_polars, both)):
        return sys.modules["polars"].concat(both, how="vertical_relaxed")
    if any(map(sparse.issparse, both)):
        return sparse.vstack([sparse.csr_matrix(X) for X in both], format="csr")
    return first + second if all(isinstance(X, list) for X in both) else np.concatenate(both)


def as_frame(X: Any) -> pd.DataFrame:
    if is_polars(X):
        return pd.DataFrame({name: X[name].to_numpy() for name in X.columns})
    if isinstance(X, pd.DataFrame) or holds_records(X):
        return pd.DataFrame(X)
    return pd.DataFrame(X.toarray() if sparse.issparse(X) else np.reshape(X, (count(X), -1)))


def holds_records(X: Any) -> bool:
    return isinstance(X, list) and len(X) > 0 and isinstance(X[0], Mapping)


def fingerprints(X: Any) -> NDArray[np.uint64]:
    """A hash of each row's values, whatever its index, position or numeric type."""
    if sparse.issparse(X):
        rows = X.tolil().astype(float)
        X = [repr(row) for row in zip(rows.rows, rows.data, strict=True)]
    elif holds_records(X):
        X = [repr(sorted(row.items())) for row in X]
    table = as_frame(X)
    numeric = table.select_dtypes(["number", "bool"]).columns
    floats = table.astype(dict.fromkeys(numeric, float))
    return pd.util.hash_pandas_object(floats, index=False).to_numpy()


def hits(y: Any, rows: int, holds: Callable[[Any], Any]) -> Floats:
    """1 or 0 for each row whose response is known, and NaN for the others."""
    if y is None:
        return np.full(rows, np.nan)
    if len(y := np.asarray(y, dtype=object).ravel()) != rows:
        raise ValueError(f"y has {len(y)} values for {rows} rows")
    unknown = pd.isna(y)
    return np.where(unknown, np.nan, holds(np.where(unknown, np.nan, y)))


def in_sets(sets: Any, classes: Any, labels: Any) -> Any:
    """A label that is not among the classes is in no set."""
    places = pd.Index(classes, dtype=object).get_indexer(labels)
    return sets[np.arange(len(places)), places] & (places >= 0)


def uniforms(X: Any, seed: int) -> Floats:
    """A uniform draw for each row, fixed by the seed and the row's values.

    A stream of draws would give every row the same one when rows come one call at a time. Equal
    rows of one call still get a draw each.
    """
    rows = pd.Series(fingerprints(X))
    salted = pd.DataFrame({"seed": seed, "row": rows, "copy": rows.groupby(rows).cumcount()})
    mixed = pd.util.hash_array(pd.util.hash_pandas_object(salted, index=False).to_numpy())
    return (mixed >> np.uint64(11)) / 2.0**53
