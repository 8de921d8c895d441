"""ACI against its theorem, round by round: four hostile streams, and Algorithm 1 under drift."""

from collections.abc import Callable, Iterator
from math import inf, isfinite
from typing import Any

import numpy as np

from conformal_shift._core.checks import Floats
from conformal_shift.experiment._least_squares import LeastSquares
from conformal_shift.experiment._streams import Streams
from conformal_shift.online import ACI, AdaptiveConformalRegressor

ALPHA, ROUNDS = 0.1, 10_100
GAMMAS = {"aci": 0.01, "fixed": 0.0}  # the step and the horizon of the slides' example
DRIFT_ROWS, DRIFT_START = 2000, 100

Rows = Iterator[dict[str, Any]]
Nature = Callable[[int, float], float]  # from the round and its threshold to its score


class Adversary:
    """Forces misses until the set is everything, then hits until it is empty, and so on."""

    def __init__(self) -> None:
        self.missing = True

    def __call__(self, _t: int, threshold: float) -> float:
        if not isfinite(threshold):
            self.missing = threshold < 0
            return 0.0
        return threshold + 1 if self.missing else threshold


def trial(streams: Streams, refit_every: int) -> Rows:
    X, y = drifting(streams("drift"))
    calibration = np.linspace(0, 1, 100)
    for arm, gamma in GAMMAS.items():
        model = AdaptiveConformalRegressor(
            LeastSquares(),
            ALPHA,
            gamma,
            DRIFT_START,
            refit_every=refit_every,
            seed=streams.integer("splits"),
        )
        games = {
            "constant": _game(ACI(ALPHA, gamma, scores=calibration, fixed=True), lambda t, q: 10),
            "sorted": _game(ACI(ALPHA, gamma, scores=calibration), lambda t, q: t),
            "adversary": _game(ACI(ALPHA, gamma, scores=calibration), Adversary()),
            # Falling scores carry the level from 0 to 1, which is the bound's worst case.
            "slides": _game(ACI(ALPHA, gamma, initial_alpha=0), lambda t, q: -t),
            "drift": _algorithm_1(model, X, y),
        }
        for stream, rows in games.items():
            yield from ({"stream": stream, "arm": arm, "gamma": gamma, **row} for row in rows)


def drifting(rng: np.random.Generator) -> tuple[Floats, Floats]:
    """A linear model whose slopes turn through a right angle while its noise triples."""
    time, X = np.linspace(0, 1, DRIFT_ROWS), rng.normal(size=(DRIFT_ROWS, 2))
    slopes = 2 * np.column_stack([np.cos(np.pi / 2 * time), np.sin(np.pi / 2 * time)])
    return X, (X * slopes).sum(axis=1) + rng.normal(0, 0.5 + time)


def _game(aci: ACI, nature: Nature) -> Rows:
    for t in range(1, ROUNDS + 1):
        threshold = aci.threshold()
        aci.update(nature(t, threshold))
        yield _record(aci, threshold)


def _algorithm_1(model: AdaptiveConformalRegressor, X: Floats, y: Floats) -> Rows:
    model.run(X[: model.start - 1], y[: model.start - 1])
    for t in range(model.start - 1, len(y)):
        threshold = model.run(X[[t]], y[[t]])[0]
        yield _record(model, threshold)


def _record(method: ACI | AdaptiveConformalRegressor, threshold: float) -> dict[str, Any]:
    return {
        "round": method.rounds,
        "miss_rate": method.miss_rate,
        "bound": method.bound,
        "level": method.level,  # after the round
        "infinite": threshold == inf,
    }
