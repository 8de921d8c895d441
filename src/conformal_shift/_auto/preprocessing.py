"""From the feature matrix to what a model without categories or missing values needs."""

from typing import Any

import numpy as np
from sklearn.compose import make_column_transformer
from sklearn.impute import MissingIndicator, SimpleImputer
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder

from conformal_shift._auto.features import FARTHEST
from conformal_shift._tables.table import Mask

MOST_DUMMIES = 30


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
