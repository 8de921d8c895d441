"""Full against split conformal, with least squares, on the airfoil shift."""

from typing import Any

import numpy as np
import pandas as pd
from sklearn.linear_model import LinearRegression

from conformal_shift._core.checks import Floats
from conformal_shift._core.intervals import performance
from conformal_shift._estimators.full import FullConformalRegressor
from conformal_shift._replication.common import least_squares
from conformal_shift._replication.common.streams import Streams
from conformal_shift._replication.common.tilting import airfoil_arrays, draw_split, halves

ALPHA = 0.1
TEST_ROWS = 30  # each needs a sweep of its own


def true_ratio(X: Floats) -> Floats:
    return np.exp(X[:, 4] - X[:, 0])  # log thickness less log frequency


def trial(streams: Streams, raw: pd.DataFrame) -> list[dict[str, Any]]:
    X, y, w = airfoil_arrays(raw)
    train, _, shift = draw_split(w, streams("split"))
    test = streams("test").choice(shift, TEST_ROWS, replace=False)
    fit, calibration = halves(train, streams("halves"))
    predicted = least_squares.predictions(X, y, fit)
    intervals = {}
    for name, ratio in {"unweighted": None, "weighted": true_ratio}.items():
        full = FullConformalRegressor(LinearRegression(), ALPHA, ratio).fit(X[train], y[train])
        intervals[f"full_{name}"] = full.predict_interval(X[test])
        weights = None if ratio is None else w
        split = least_squares.intervals(predicted, y, calibration, test, ALPHA, weights)
        intervals[f"split_{name}"] = split
    return [{"arm": arm, **performance(ends, y[test])} for arm, ends in intervals.items()]
