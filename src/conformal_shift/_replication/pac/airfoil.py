"""What a PAC guarantee costs in length on the airfoil shift.

The rows that the model did not see are the source population, and their tilt is the target. So
draws with replacement are independent, and a threshold's target error is an exact weighted sum.
"""

import warnings
from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np

from conformal_shift._core.pac_threshold import pac_threshold
from conformal_shift._core.threshold import conformal_threshold
from conformal_shift.experiment._least_squares import LeastSquares
from conformal_shift.experiment._streams import Streams
from conformal_shift.experiment._table import Tilted

EPSILON, DELTA = 0.1, 0.1
FIT_ROWS, SIZES = 376, (376, 1500, 6000)


def trial(streams: Streams, airfoil: Tilted) -> Iterator[dict[str, Any]]:
    X, y, w, _ = airfoil
    rng = streams("rows")
    fit, rest = np.split(rng.permutation(len(y)), [FIT_ROWS])
    scores = np.abs(y - LeastSquares().fit(X[fit], y[fit]).predict(X))[rest]
    w = w[rest] / w[rest].mean()
    target_law = w / len(w)
    for n in SIZES:
        source, target = rng.choice(len(w), n), rng.choice(len(w), n, p=target_law)
        pac = partial(
            pac_threshold, scores[source], EPSILON, DELTA, weights=w[source], random_state=rng
        )
        with warnings.catch_warnings(action="ignore"):  # trivial sets are counted below
            thresholds = {
                "wsci": conformal_threshold(scores[source], EPSILON, w[source], w),
                "ps": pac("ps"),
                "ps-c": pac("ps-c", max_weight=w.max()),
                "ps-r": pac("ps-r", max_weight=w.max()),
                "ps-w": pac("ps-w", target_weights=w[target], training_weights=w),
            }
        for arm, threshold in thresholds.items():
            q, error = np.broadcast_to(threshold, len(w)), target_law @ (scores > threshold)
            yield {
                "arm": arm,
                "rows": n,
                "error": error,
                "violation": error > EPSILON,
                "median_length": 2 * np.median(q[target]),
                "infinite_share": np.isinf(q[target]).mean(),
            }
