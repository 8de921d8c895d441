"""Y = X . beta + N(0, 1), where beta stays, jumps twice, or drifts."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from conformal_shift._replication.nonexchangeable.arms import run_arms
from conformal_shift.experiment._streams import Streams

ROWS = 2000
FIRST, MIDDLE, LAST = (2, 1, 0, 0), (0, -2, -1, 0), (0, 0, 2, 1)
BETAS = {
    "iid": np.tile(FIRST, (ROWS, 1)),
    "changepoints": np.repeat([FIRST, MIDDLE, LAST], [500, 1000, 500], axis=0),
    "drift": np.linspace(FIRST, LAST, ROWS),
}


def trial(streams: Streams) -> Iterator[dict[str, Any]]:
    X, noise = streams("X").normal(size=(ROWS, 4)), streams("noise").normal(size=ROWS)
    for setting, beta in BETAS.items():
        y = (X * beta).sum(axis=1) + noise
        yield from run_arms(setting, X, y, streams(f"{setting} swaps"), stretch=10)
