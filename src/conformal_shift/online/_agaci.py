"""ACI that aggregates several step sizes, with no rate to tune."""

from collections.abc import Sequence
from math import ceil, log, log2, sqrt
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from conformal_shift._core.checks import Floats
from conformal_shift._core.compiling import compiled
from conformal_shift.online._arguments import Quantile
from conformal_shift.online._dtaci import DtACI
from conformal_shift.online._experts import GAMMAS, Experts, _mean_level


class AgACI(DtACI):
    """Aggregated adaptive conformal inference (Zaffran et al. 2022), as Gibbs and Candès run it.

    It has `DtACI`'s experts and methods, but weights the experts by Bernstein online aggregation,
    which forgets nothing. So it is steadier without shift, and slower after one. This version
    averages the experts' levels, not their intervals' ends.

    Guarantee: we know of no bound on its miss rate.

    Assumptions: none on the scores.

    Args:
        alpha: As for `ACI`.
        window: As for `ACI`.
        initial_alpha: As for `ACI`.
        scores: As for `ACI`.
        gammas: The experts' step sizes.
        quantile: As for `ACI`.

    Examples:
        >>> agaci = AgACI(alpha=0.1, scores=range(1, 10))
        >>> agaci.threshold()
        9.0
        >>> _ = agaci.run(np.random.default_rng(0).random(5000))
        >>> round(agaci.miss_rate, 1)
        0.1
    """

    _experts: "Aggregation"

    def __init__(
        self,
        alpha: float = 0.1,
        window: int | None = 1250,
        initial_alpha: float | None = None,
        *,
        scores: ArrayLike = (),
        gammas: Sequence[float] = GAMMAS,
        quantile: Quantile = "conformal",
    ) -> None:
        shared: dict[str, Any] = {"scores": scores, "gammas": gammas, "quantile": quantile}
        super().__init__(alpha, window, initial_alpha, **shared)
        self._experts = Aggregation(self.alpha, self.initial_alpha, self.gammas)

    def _learned(self) -> dict[str, Any]:
        return super()._learned() | {"records": self._experts.records.tolist()}

    def _restore(self, learned: dict[str, Any]) -> None:
        super()._restore(learned)
        self._experts.records[:] = learned["records"]


class Aggregation(Experts):
    """`records` holds each expert's squared losses V, largest loss M, total L and rate eta."""

    def __init__(self, alpha: float, initial_alpha: float, gammas: Sequence[float]) -> None:
        super().__init__(alpha, initial_alpha, gammas, horizon=1, eta=0.0)
        self.records = np.zeros((4, len(gammas)))

    def run(self, betas: Floats) -> Floats:
        moves, alpha = self._rule[:2]
        self.steps += len(betas)
        return _rounds(betas, self.levels, self.weights, self.records, moves, alpha, self.scale)


@compiled(error_model="numpy")
def _rounds(
    betas: Floats,
    levels: Floats,
    weights: Floats,
    records: Floats,
    moves: Floats,
    alpha: float,
    scale: float,
) -> Floats:
    V, M, L, eta = records[0], records[1], records[2], records[3]
    k, played = len(levels), np.empty(len(betas))
    for t, beta in enumerate(betas):
        played[t], least = _mean_level(levels, weights), np.inf
        for i in range(k):
            loss = ((played[t] > beta) - alpha) * (levels[i] - played[t]) / scale
            V[i], M[i] = V[i] + loss**2, max(M[i], abs(loss))
            B = 2.0 ** (ceil(log2(M[i] + 0.001)) + 1)
            L[i] += (loss * (1 + eta[i] * loss) + B * (eta[i] * loss > 0.5)) / 2
            eta[i] = min(1 / B, sqrt(log(k) / V[i])) if V[i] else 1 / B
            least = min(least, eta[i] * L[i])
            levels[i] += moves[i, int(levels[i] > beta)]
        for i in range(k):
            weights[i] = eta[i] * np.exp(least - eta[i] * L[i])
        weights /= weights.sum()
    return played
