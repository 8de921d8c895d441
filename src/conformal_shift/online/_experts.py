"""DtACI's experts: one ACI level for each step size, weighted by its pinball losses."""

from collections.abc import Sequence
from math import exp, log, sqrt

import numpy as np

from conformal_shift._core.checks import Floats
from conformal_shift._core.compiling import compiled
from conformal_shift.online._arguments import common_scale, decimal

GAMMAS = (0.001, 0.002, 0.004, 0.008, 0.016, 0.032, 0.064, 0.128)


def learning_rate(alpha: float, experts: int, horizon: int) -> float:
    return sqrt(3 * (log(2 * experts * horizon) + 1) / horizon) / (alpha * (1 - alpha))


class Experts:
    """Levels and betas are in units of 1 / scale, in which each expert's level is whole."""

    def __init__(
        self,
        alpha: float,
        initial_alpha: float,
        gammas: Sequence[float],
        horizon: int,
        eta: float,
        adaptive_eta: bool = False,
    ) -> None:
        scale = common_scale(alpha, initial_alpha, *gammas)
        self.scale, self.steps = float(scale), 0
        self.levels = np.full(len(gammas), float(decimal(initial_alpha) * scale))
        self.weights = np.full(len(gammas), 1 / len(gammas))
        self.squared_losses = np.zeros(horizon if adaptive_eta else 0)
        moves = [[decimal(g) * (decimal(alpha) - err) * scale for err in (0, 1)] for g in gammas]
        self._rule = (np.array(moves, dtype=float), alpha, eta, 1 / (2 * horizon), self.scale)

    def level(self) -> float:
        return _mean_level(self.levels, self.weights)

    def run(self, betas: Floats) -> Floats:
        """The level played against each beta in turn."""
        played = _rounds(
            betas, self.levels, self.weights, self.squared_losses, self.steps, *self._rule
        )
        self.steps += len(betas)
        return played


@compiled()
def _mean_level(levels: Floats, weights: Floats) -> float:
    """Summed as distances from the first level, so that it is exact while all agree."""
    distance = 0.0
    for i in range(len(levels)):
        distance += weights[i] * (levels[i] - levels[0])
    return levels[0] + distance


@compiled(error_model="numpy")
def _rounds(
    betas: Floats,
    levels: Floats,
    weights: Floats,
    squared_losses: Floats,
    steps: int,
    moves: Floats,
    alpha: float,
    eta: float,
    sigma: float,
    scale: float,
) -> Floats:
    k, memory = len(levels), len(squared_losses)
    played, losses = np.empty(len(betas)), np.empty(k)
    for t, beta in enumerate(betas):
        played[t], mean_loss, rate = _mean_level(levels, weights), 0.0, eta
        for i in range(k):
            losses[i] = (alpha * (beta - levels[i]) + max(levels[i] - beta, 0.0)) / scale
            mean_loss += weights[i] * losses[i]
            levels[i] += moves[i, int(levels[i] > beta)]
        if memory:
            recent = squared_losses.sum()
            if steps + t >= memory and recent > 0:
                rate = sqrt((log(2 * k * memory) + 1) / recent)
            squared_losses[(steps + t) % memory] = mean_loss**2
        _reweight(weights, losses, rate, sigma)
    return played


@compiled(error_model="numpy")
def _reweight(weights: Floats, losses: Floats, eta: float, sigma: float) -> None:
    least = losses.min()  # taken off every loss, so that the weights cannot all underflow
    for i in range(len(weights)):
        weights[i] *= exp(-eta * (losses[i] - least))
    total = weights.sum()
    for i in range(len(weights)):
        weights[i] = (1 - sigma) * weights[i] / total + sigma / len(weights)
