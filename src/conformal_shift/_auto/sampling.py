"""Ways to bound the time and memory of a step, however many rows there are."""

from collections.abc import Callable

import numpy as np

from conformal_shift._auto.features import Matrix
from conformal_shift._core.checks import Floats
from conformal_shift._tables.table import Rows

BATCH = 50_000


def at_most(count: int, rows: Rows, rng: np.random.Generator) -> Rows:
    return rows if len(rows) <= count else np.sort(rng.choice(rows, count, replace=False))


def in_batches(function: Callable[[Matrix], Floats], X: Matrix, rows: Rows) -> Floats:
    return np.concatenate([function(X[rows[i : i + BATCH]]) for i in range(0, len(rows), BATCH)])
