"""The authors' experiment: 200 labelled rows, a mild tilt, and a small forest."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from sklearn.ensemble import RandomForestRegressor
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import KFold

from conformal_shift._core.checks import Floats
from conformal_shift._core.intervals import performance
from conformal_shift._estimators.jackknife import JackknifePlusRegressor, Rows
from conformal_shift._ratios.density import ClassifierRatio
from conformal_shift.experiment._streams import Streams
from conformal_shift.experiment._table import Tilted

ALPHA, TRAINING_ROWS = 0.1, 200
STRENGTH = 0.85  # of the tilt, beside that of Tibshirani et al.
FOREST = RandomForestRegressor(20, criterion="absolute_error")


def trial(streams: Streams, airfoil: Tilted, leave_one_out: bool) -> Iterator[dict[str, Any]]:
    X, y, w, b = airfoil
    train, test = draw_rows(w**STRENGTH, streams("rows"))
    ratios = {
        "unweighted": (None, None),
        "oracle": (lambda rows: np.exp(STRENGTH * rows @ b), None),
        "logistic": (ClassifierRatio(LogisticRegression()), X[test]),
    }
    methods = {"cv": KFold(10), "jackknife": None} if leave_one_out else {"cv": KFold(10)}
    for method, cv in methods.items():
        model = JackknifePlusRegressor(FOREST, ALPHA, cv=cv, random_state=streams.integer(method))
        model.fit(X[train], y[train])
        for weights, (ratio, target) in ratios.items():
            model.set_params(density_ratio=ratio).reweight(target)
            measures = performance(model.predict_interval(X[test]), y[test])
            yield {"arm": f"{method}_{weights}", **measures}


def draw_rows(w: Floats, rng: np.random.Generator) -> tuple[Rows, Rows]:
    """Training rows, and half as many test rows as are left, by passes of rejection sampling."""
    train = rng.choice(len(w), TRAINING_ROWS, replace=False)
    pool, test = np.delete(np.arange(len(w)), train), train[:0]
    while len(test) < len(pool) // 2:
        test = np.append(test, pool[rng.random(len(pool)) <= w[pool] / w[pool].max()])
    return train, test[: len(pool) // 2]
