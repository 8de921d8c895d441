"""Covariate shift made by exponential tilting, as in Tibshirani et al. (2019)."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from conformal_shift._core.checks import Floats

Rows = NDArray[np.intp]

AIRFOIL_TRANSFORMS = {"frequency": "log", "thickness": "log"}
AIRFOIL_TILT = {"frequency": -1.0, "thickness": 1.0}


class Split(NamedTuple):
    train: Rows
    test: Rows
    shift: Rows  # drawn from test; rows repeat


def tilt_weights(X: Floats, coefficients: Floats) -> Floats:
    """w(x) = exp(b . x), scaled to a largest value of 1."""
    exponents = X @ coefficients
    return np.exp(exponents - exponents.max())


def arrays(data: pd.DataFrame, tilt: Mapping[str, float]) -> tuple[Floats, Floats, Floats]:
    """(X, y, w) of a transformed table whose last column is the response."""
    values = data.to_numpy(dtype=float)
    coefficients = np.array([tilt.get(name, 0.0) for name in data.columns.tolist()[:-1]])
    return values[:, :-1], values[:, -1], tilt_weights(values[:, :-1], coefficients)


def airfoil_arrays(raw: pd.DataFrame) -> tuple[Floats, Floats, Floats]:
    """(X, y, w) of the raw airfoil table, under the paper's logs and tilt."""
    logged = raw.assign(**{name: np.log(raw[name]) for name in AIRFOIL_TRANSFORMS})
    return arrays(logged, AIRFOIL_TILT)


def halves(rows: Rows, rng: np.random.Generator) -> tuple[Rows, Rows]:
    """A random split in two; the first half takes an odd row."""
    shuffled, first = rng.permutation(rows), (len(rows) + 1) // 2
    return shuffled[:first], shuffled[first:]


def rejection_passes(rows: Rows, w: Floats, rng: np.random.Generator) -> Rows:
    """Whole passes that keep a row with chance w / max w, until they exceed a quarter of rows."""
    chance = w[rows] / w[rows].max()
    passes, kept = [], 0
    while kept <= len(rows) / 4:
        passes.append(rows[rng.random(len(rows)) < chance])
        kept += len(passes[-1])
    return np.concatenate(passes)


def draw_split(w: Floats, rng: np.random.Generator) -> Split:
    train, test = halves(np.arange(len(w)), rng)
    return Split(train, test, rejection_passes(test, w, rng))
