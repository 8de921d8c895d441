"""DtACI's simulation: Y ~ N(mu_t, 1) against the set {y <= Phi^-1(1 - alpha_t)}.

The quantile function is known, so a round's true coverage is too, and the methods need no window.
"""

from collections.abc import Iterator
from math import log, sqrt
from typing import Any

import numpy as np
from scipy.special import ndtr, ndtri

from conformal_shift._core.checks import Floats
from conformal_shift._replication.online.mean_paths import mean_paths
from conformal_shift.experiment._streams import Streams
from conformal_shift.online import MVP
from conformal_shift.online._agaci import Aggregation
from conformal_shift.online._experts import GAMMAS, Experts

ALPHA, STRETCH = 0.1, 100
STEPS = {"fixed": [0.0], "aci": [0.005], "dtaci": list(GAMMAS)}  # one expert is plain ACI
MVP_ETA = sqrt(log(40) / (2 * 2.12 * 40))


def trial(streams: Streams) -> Iterator[dict[str, Any]]:
    for setting, mu in mean_paths().items():
        beta = ndtr(-streams(setting).normal(mu))
        ideal = float(ndtr(-mu[0] - ndtri(1 - ALPHA)))
        methods = {
            arm: Experts(ALPHA, ideal, gammas, 500, eta=2.72) for arm, gammas in STEPS.items()
        }
        methods["agaci"] = Aggregation(ALPHA, ideal, GAMMAS)
        levels = {arm: each.run(beta * each.scale) / each.scale for arm, each in methods.items()}
        mvp = MVP(ALPHA, resolution=800_000, eta=MVP_ETA, seed=streams.integer(f"{setting} coin"))
        levels["mvp"] = 1 - mvp.run(1 - beta)
        for arm, level in levels.items():
            yield from ({"setting": setting, "arm": arm, **row} for row in _rows(level, beta, mu))


def _rows(level: Floats, beta: Floats, mu: Floats) -> Iterator[dict[str, Any]]:
    """The whole run, and then the gap of each stretch of it."""
    gap = np.abs(ndtr(ndtri(np.clip(1 - level, 0, 1)) - mu) - (1 - ALPHA))
    whole = {"coverage": np.mean(level <= beta), "trivial_share": np.mean(level <= 0)}
    yield {"start": 1, "rounds": len(gap), "gap": gap.mean(), **whole}
    for i, part in enumerate(gap.reshape(-1, STRETCH).mean(axis=1)):
        yield {"start": 1 + i * STRETCH, "rounds": STRETCH, "gap": part}
