"""The paper's three arms, each of which predicts every row after the first 100."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from conformal_shift._core.checks import Floats
from conformal_shift._core.intervals import covers, lengths
from conformal_shift._core.rolling import rolling_intervals

ALPHA, FIRST_ROWS = 0.1, 100
# The decays of the conformal weights, and of the weights in the fit.
ARMS = {"cp_ls": (1.0, 1.0), "nexcp_ls": (0.99, 1.0), "nexcp_wls": (0.99, 0.99)}


def run_arms(
    setting: str, X: Floats, y: Floats, rng: np.random.Generator, stretch: int
) -> Iterator[dict[str, Any]]:
    """Means over each `stretch` of rounds. A round has the number of the row that it predicts."""
    swaps, ends = rng.random(len(y) - FIRST_ROWS), range(FIRST_ROWS + stretch, len(y) + 1, stretch)
    for arm, decays in ARMS.items():
        intervals = rolling_intervals(X, y, ALPHA, *decays, swaps)
        measures = np.array([covers(intervals, y[FIRST_ROWS:]), lengths(intervals)])
        means = measures.reshape(2, -1, stretch).mean(axis=2).tolist()
        for end, share, width in zip(ends, *means, strict=True):
            yield {"setting": setting, "arm": arm, "round": end, "coverage": share, "width": width}
