"""When is it worth not splitting? Every method gets the same labelled rows and true weights."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import KFold
from sklearn.neighbors import KNeighborsRegressor

from conformal_shift._core.checks import Floats
from conformal_shift._core.intervals import performance
from conformal_shift._estimators.jackknife import JackknifePlusRegressor
from conformal_shift._estimators.regressor import WeightedConformalRegressor
from conformal_shift.experiment._streams import Streams
from conformal_shift.experiment._table import Tilted

ALPHA, TEST_ROWS = 0.1, 100
SIZES = (30, 60, 120, 300, 750)
# A rigid model, which is soon as good as it gets, and one that gains from every row.
ARMS = {
    ("linear", "split"): LinearRegression(),
    ("linear", "jackknife"): LinearRegression(),
    ("neighbours", "split"): KNeighborsRegressor(3),
    ("neighbours", "cv"): KNeighborsRegressor(3),
}
FOLDS = {"jackknife": None, "cv": KFold(10)}


def trial(streams: Streams, airfoil: Tilted) -> Iterator[dict[str, Any]]:
    X, y, w, b = airfoil
    X, b, rng = X / X.std(axis=0), b * X.std(axis=0), streams("rows")
    labelled, rest = np.split(rng.permutation(len(y)), [max(SIZES)])
    shifted = rng.choice(rest, TEST_ROWS, p=w[rest] / w[rest].sum())
    targets = {"no_shift": (rest[:TEST_ROWS], None), "shift": (shifted, lambda A: np.exp(A @ b))}
    for n in SIZES:
        for (name, arm), model in ARMS.items():
            weighted = _fitted(arm, model, X[labelled[:n]], y[labelled[:n]])
            for setting, (test, ratio) in targets.items():
                measures = performance(weighted(ratio).predict_interval(X[test]), y[test])
                yield {"setting": setting, "model": name, "rows": n, "arm": arm, **measures}


def _fitted(arm: str, model: Any, X: Floats, y: Floats) -> Callable[[Any], Any]:
    """From a density ratio to the method, ready to predict. Both settings share the fits."""
    if arm in FOLDS:
        plus = JackknifePlusRegressor(model, ALPHA, cv=FOLDS[arm]).fit(X, y)
        return lambda ratio: plus.set_params(density_ratio=ratio).reweight()
    split = WeightedConformalRegressor(model, ALPHA).fit(X[::2], y[::2])
    return lambda ratio: split.set_params(density_ratio=ratio).conformalize(X[1::2], y[1::2])
