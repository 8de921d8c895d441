"""The airfoil shift at other strengths, and weighted by the wrong power of the true ratio."""

from collections.abc import Iterator
from functools import cache
from typing import Any

from conformal_shift._core.intervals import performance
from conformal_shift._estimators.regressor import WeightedConformalRegressor
from conformal_shift._replication.theory.lookup import Lookup
from conformal_shift.experiment._least_squares import LeastSquares
from conformal_shift.experiment._streams import Streams
from conformal_shift.experiment._table import Tilted
from conformal_shift.experiment._trial import draw_split, halves

ALPHA = 0.1
POWERS = (0.0, 0.5, 1.0, 1.5, 2.0)


def trial(streams: Streams, airfoil: Tilted) -> Iterator[dict[str, Any]]:
    X, y, w, _ = airfoil
    # Each starts the same stream, so all strengths share one train set.
    splits = {power: draw_split(w**power, streams("split")) for power in POWERS}
    fit, calibration = halves(splits[0].train, streams("halves"))
    line = Lookup(LeastSquares().fit(X[fit], y[fit]).predict(X))

    @cache
    def calibrated(power: float) -> WeightedConformalRegressor:
        model = WeightedConformalRegressor(line, ALPHA, (w**power).take, prefit=True)
        return model.conformalize(calibration, y[calibration])

    @cache
    def outcome(true: float, assumed: float) -> dict[str, float]:
        shift = splits[true].shift
        return performance(calibrated(assumed).predict_interval(shift), y[shift])

    for power in POWERS:
        arms = {"unweighted": (power, 0), "true": (power, power), "misspecified": (1, power)}
        for arm, powers in arms.items():
            yield {"arm": arm, "power": power} | outcome(*powers)
