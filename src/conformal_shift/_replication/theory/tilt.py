"""The airfoil shift at other strengths, and weighted by the wrong power of the true ratio."""

from typing import Any

import pandas as pd

from conformal_shift._core.intervals import performance
from conformal_shift._replication.common import least_squares
from conformal_shift._replication.common.streams import Streams
from conformal_shift._replication.common.tilting import airfoil_arrays, draw_split, halves

ALPHA = 0.1
POWERS = (0.0, 0.5, 1.0, 1.5, 2.0)


def trial(streams: Streams, raw: pd.DataFrame) -> list[dict[str, Any]]:
    X, y, w = airfoil_arrays(raw)
    # Each starts the same stream, so all strengths share one train set.
    splits = {power: draw_split(w**power, streams("split")) for power in POWERS}
    fit, calibration = halves(splits[1].train, streams("halves"))
    predicted, rows = least_squares.predictions(X, y, fit), []
    for power in POWERS:
        arms = {"unweighted": (power, 0), "true": (power, power), "misspecified": (1, power)}
        for arm, (true, assumed) in arms.items():
            test = splits[true].shift
            ends = least_squares.intervals(predicted, y, calibration, test, ALPHA, w**assumed)
            rows.append({"arm": arm, "power": power, **performance(ends, y[test])})
    return rows
