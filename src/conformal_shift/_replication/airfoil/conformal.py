"""Step 4: split conformal, once for each arm."""

from collections.abc import Mapping, Sequence
from math import floor
from typing import Any

import numpy as np
import pandas as pd

from conformal_shift._core.checks import Floats
from conformal_shift._core.intervals import performance
from conformal_shift._core.weights import effective_sample_size
from conformal_shift._replication.airfoil.arms import ARMS
from conformal_shift._replication.common import least_squares
from conformal_shift._replication.common.streams import Streams
from conformal_shift._replication.common.tilting import Rows, arrays, halves


def run_arms(
    streams: Streams,
    data: pd.DataFrame,
    split: Mapping[str, Rows],
    tilt: Mapping[str, float],
    alpha: float,
    arms: Sequence[str],
    **estimated: Mapping[str, Floats],
) -> list[dict[str, Any]]:
    """`estimated` holds the logistic and forest weights, by sample."""
    X, y, true_w = arrays(data, tilt)
    results = []
    for arm in arms:
        sample, kind = ARMS[arm]
        rows = np.concatenate([split["train"], split[sample]])
        weights = {"none": None, "oracle": true_w[rows]}
        w = weights[kind] if kind in weights else estimated[kind][sample]
        fit, calibration = _fit_and_calibration(streams, arm, true_w[split["train"]])
        test = np.arange(len(split["train"]), len(rows))
        predicted = least_squares.predictions(X[rows], y[rows], fit)
        intervals = least_squares.intervals(predicted, y[rows], calibration, test, alpha, w)
        results.append({"arm": arm, **performance(intervals, y[rows][test])})
    return results


def _fit_and_calibration(streams: Streams, arm: str, true_w: Floats) -> tuple[Rows, Rows]:
    """A fresh halving of train, but the small arm thins that of no_shift to its effective size."""
    if arm != "no_shift_small":
        return halves(np.arange(len(true_w)), streams(arm))
    fit, calibration = _fit_and_calibration(streams, "no_shift", true_w)
    size = floor(effective_sample_size(true_w[calibration]))
    return fit, streams(arm).choice(calibration, size, replace=False)
