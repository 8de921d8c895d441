"""Rows that occur more than once, and so must not vouch for each other."""

import warnings
from contextlib import suppress
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from conformal_shift._core.checks import Floats
from conformal_shift._core.rows import fingerprints

ODD = 0x9E3779B97F4A7C15


def signatures(X: Any, y: Any) -> NDArray[np.uint64]:
    """A hash of each row and its response, in order of size; none for rows that have no hash."""
    with suppress(TypeError, ValueError):
        if isinstance(X, np.ndarray) and X.dtype.kind == "f" and X.ndim == 2:  # far quicker
            rows = _hashes(np.asarray(X, float))
        else:
            rows = fingerprints(X)
        y = np.ravel(y)
        responses = _hashes(y[:, None]) if y.dtype == float else pd.util.hash_array(y)
        return np.sort(rows + responses * responses)
    return np.empty(0, np.uint64)


def _hashes(X: Floats) -> NDArray[np.uint64]:
    bits = X.view(np.uint64)  # round numbers differ only in their high bits, so those are folded
    return (bits ^ bits >> 32) @ np.full(X.shape[1], ODD, np.uint64).cumprod()


def warn_if_reused(training: NDArray[np.uint64], X: Any, y: Any) -> None:
    """Rows of few distinct values recur by chance, as often as they do among the training rows."""
    if len(training) == 0 or len(calibration := signatures(X, y)) == 0:
        return
    seen = (training.take(np.searchsorted(training, calibration), mode="clip") == calibration).sum()
    if seen == 0:
        return
    twin = training[1:] == training[:-1]
    chance = np.mean(np.append(twin, False) | np.append(False, twin)) * len(calibration)
    if seen > 1.2 * chance + 4 * np.sqrt(chance + 1) + len(calibration) / 50:
        warnings.warn(
            f"{seen:,} of the {len(calibration):,} calibration rows were also given to fit, so "
            "coverage will fall short: conformalize on rows that the model has not seen",
            stacklevel=4,
        )
