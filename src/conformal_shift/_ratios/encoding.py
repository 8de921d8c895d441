"""From columns of any kind to the matrix of numbers that a model needs."""

from collections.abc import Sequence
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.compose import make_column_transformer
from sklearn.impute import MissingIndicator, SimpleImputer
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler

from conformal_shift._core.checks import Floats
from conformal_shift._tables.frames import Column, read_columns, read_like
from conformal_shift._tables.table import Mask

Matrix = NDArray[np.float32]
MOST_LEVELS = 100  # rarer categories than these share one code
MOST_DUMMIES = 30
FARTHEST = 1e9  # standard deviations; squares of more would overflow single precision


class Design:
    """Numbers are centred, so that single precision loses nothing of a timestamp."""

    def __init__(self, columns: Sequence[Column]) -> None:
        self.categorical = np.array([column.kind == "category" for column in columns])
        self.rules = [(_ranks if c.kind == "category" else _scale)(c.values) for c in columns]

    def matrix(self, columns: Sequence[Column], dtype: Any = np.float32) -> Matrix:
        X = np.empty((len(columns[0].values), len(columns)), dtype)
        for place, (column, rule) in enumerate(zip(columns, self.rules, strict=True)):
            if column.kind == "category":
                X[:, place] = rule.take(column.values.astype(int), mode="clip")
            else:
                X[:, place] = np.clip((column.values - rule[0]) / rule[1], -FARTHEST, FARTHEST)
        return X


def _ranks(codes: Floats) -> Floats:
    """Each category's place from the commonest down, and then that of any new one."""
    ranks = np.argsort(np.argsort(-np.bincount(codes.astype(int)), kind="stable"))
    return np.append(np.minimum(ranks, MOST_LEVELS), MOST_LEVELS)


def _scale(x: Floats) -> Floats:
    known = x[np.isfinite(x)]
    return np.array([np.median(known), known.std() or 1] if len(known) else [0, 1])


def with_low_gaps(trees: Any) -> Any:
    """Missing numbers go below all others: boosting fails on a column that has nothing else."""
    fill = SimpleImputer(strategy="constant", fill_value=-2 * FARTHEST, keep_empty_features=True)
    return make_pipeline(fill, trees)


def encoder(categorical: Mask, *numeric_steps: Any) -> Any:
    """Medians for missing numbers, with a flag for each; and a dummy for each common category."""
    numeric = np.flatnonzero(~categorical)
    impute = SimpleImputer(strategy="median", keep_empty_features=True)
    dummies = OneHotEncoder(
        handle_unknown="infrequent_if_exist", max_categories=MOST_DUMMIES, sparse_output=False
    )
    return make_column_transformer(
        (make_pipeline(impute, *numeric_steps), numeric),
        (MissingIndicator(error_on_new=False), numeric),
        (dummies, np.flatnonzero(categorical)),
    )


class AnyRows(TransformerMixin, BaseEstimator):
    """Standardised numbers and dummies, from rows with text, dates and gaps."""

    def fit(self, X: Any, y: Any = None) -> Self:
        columns = read_columns(X)
        self.columns_, self.design_ = [column.take([]) for column in columns], Design(columns)
        steps = encoder(self.design_.categorical, StandardScaler())
        self.encoder_ = steps.fit(self.design_.matrix(columns, float))
        return self

    def transform(self, X: Any) -> Floats:
        return self.encoder_.transform(self.design_.matrix(read_like(X, self.columns_), float))
