"""Coverage on the airfoil shift at a nominal 0.9: least squares in three libraries."""

from collections.abc import Iterator

import numpy as np
import pandas as pd
from crepes import WrapRegressor
from mapie.regression import SplitConformalRegressor
from sklearn.linear_model import LinearRegression
from timing import Row

from conformal_shift import ClassifierRatio, WeightedConformalRegressor
from conformal_shift._core.intervals import performance
from conformal_shift._replication.common import airfoil_data
from conformal_shift._replication.common.sources import Origin
from conformal_shift.experiment._table import tilted_airfoil
from conformal_shift.experiment._trial import draw_split

TRIALS = 500
Pair = tuple[np.ndarray, np.ndarray]


def intervals(fit: Pair, calibration: Pair, target: np.ndarray) -> Iterator[tuple[str, np.ndarray]]:
    ours = WeightedConformalRegressor(LinearRegression(), 0.1, ClassifierRatio())
    ours.fit(*fit).conformalize(*calibration, X_target=target)
    yield "conformal-shift, estimated weights", ours.predict_interval(target)

    mapie = SplitConformalRegressor(LinearRegression(), confidence_level=0.9, prefit=False)
    mapie.fit(*fit).conformalize(*calibration)
    yield "MAPIE", mapie.predict_interval(target)[1][:, :, 0]

    crepes = WrapRegressor(LinearRegression())
    crepes.fit(*fit)
    crepes.calibrate(*calibration)
    yield "crepes", crepes.predict_int(target, confidence=0.9)


def measure() -> list[Row]:
    X, y, w, _ = tilted_airfoil(airfoil_data.load(Origin()))
    outcomes = []
    for trial in range(TRIALS):
        train, _, shift = draw_split(w, np.random.default_rng(trial))
        halves = ((X[rows], y[rows]) for rows in np.array_split(train, 2))
        for library, bounds in intervals(*halves, X[shift]):
            outcomes.append({"library": library, **performance(bounds, y[shift])})
    return [
        Row(
            library,
            f"coverage {rows['coverage'].mean():.3f} ± {rows['coverage'].sem():.3f}, median length "
            f"{rows['median_length'].median():.1f}, {rows['infinite_share'].mean():.1%} infinite",
        )
        for library, rows in pd.DataFrame(outcomes).groupby("library", sort=False)
    ]
