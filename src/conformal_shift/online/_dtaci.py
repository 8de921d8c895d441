"""ACI that chooses its own step size."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from conformal_shift._core.checks import Floats, as_count, as_level, as_vector
from conformal_shift.online import _kernels
from conformal_shift.online._arguments import Quantile, as_number, as_quantile, as_score, as_scores
from conformal_shift.online._experts import GAMMAS, Experts, learning_rate
from conformal_shift.online._state import Method
from conformal_shift.online._window import Window


class DtACI(Method):
    """Dynamically tuned adaptive conformal inference (Gibbs and Candès 2024).

    It runs ACI's update for several step sizes, weights each by its recent pinball loss, and
    plays their mean level. The experts learn from the first score that has another before it.

    Guarantee: on every stretch of rounds, the paper bounds the pinball regret against a moving
    best level by how far that level moves. Unlike ACI, it has no exact bound on the miss rate.

    Assumptions: none on the scores. The regret theorem asks for a largest step above 1, which the
    paper's own grid, the default here, does not have.

    Args:
        alpha: As for `ACI`.
        window: As for `ACI`.
        initial_alpha: As for `ACI`.
        scores: As for `ACI`.
        quantile: As for `ACI`.
        gammas: The experts' step sizes.
        horizon: The length I of the stretches to do well on. It sets sigma = 1 / (2 I).
        eta: The weights' learning rate; None takes the paper's formula, about 2.72 by default.
        adaptive_eta: After I rounds, set eta from the latest I losses.

    Examples:
        >>> dtaci = DtACI(alpha=0.1, scores=range(1, 10))
        >>> dtaci.threshold()
        9.0
        >>> _ = dtaci.run(np.random.default_rng(0).random(5000))
        >>> round(dtaci.miss_rate, 1)
        0.1
    """

    def __init__(
        self,
        alpha: float = 0.1,
        window: int | None = 1250,
        initial_alpha: float | None = None,
        *,
        scores: ArrayLike = (),
        gammas: Sequence[float] = GAMMAS,
        horizon: int = 500,
        eta: float | None = None,
        adaptive_eta: bool = False,
        quantile: Quantile = "conformal",
    ) -> None:
        self.alpha, self.horizon = float(as_level(alpha)), as_count(horizon, "horizon")
        self.window = None if window is None else as_count(window, "window")
        first = alpha if initial_alpha is None else initial_alpha
        self.initial_alpha = as_number(first, "initial_alpha", 1)
        if not len(as_vector(gammas, "gammas")):
            raise ValueError("gammas must hold at least one step size")
        self.gammas = [as_number(gamma, "each of gammas") for gamma in gammas]
        rate = learning_rate(self.alpha, len(gammas), self.horizon) if eta is None else eta
        self.eta, self.adaptive_eta = as_number(rate, "eta"), bool(adaptive_eta)
        self.quantile = as_quantile(quantile)
        self._window = Window(self.window, scores)
        self._experts = Experts(
            self.alpha, self.initial_alpha, self.gammas, self.horizon, self.eta, self.adaptive_eta
        )
        self._units = (self._experts.scale, quantile == "interpolated")

    @property
    def level(self) -> float:
        """The experts' mean level, which the coming round plays."""
        return self._experts.level() / self._experts.scale

    @property
    def mean_gamma(self) -> float:
        """The experts' mean step size."""
        return float(self._experts.weights @ self.gammas)

    def threshold(self) -> float:
        """The coming round's threshold. Asking changes nothing."""
        return self._window.threshold(self._experts.level(), *self._units)

    def update(self, score: float) -> None:
        """End the round with its true score."""
        score, window = as_score(score), self._window
        self.misses += bool(score > self.threshold())
        self.rounds += 1
        if window.seen:
            beta = _kernels.beta(window.values, window.turns, len(window), score, *self._units)
            self._experts.run(np.array([beta]))
        window.push(score)

    def run(self, scores: ArrayLike) -> Floats:
        """Play one round for each score, as stepping would, and return their thresholds."""
        scores = as_scores(scores)
        window = self._window.with_room(len(scores))
        betas = _kernels.betas(*window, scores, *self._units)
        levels, first = np.full(len(scores), self._experts.level()), int(self._window.seen == 0)
        levels[first:] = self._experts.run(betas[first:])
        thresholds = _kernels.thresholds_at(*window, scores, levels, *self._units)
        self._window.seen += len(scores)
        self.rounds += len(scores)
        self.misses += int(np.count_nonzero(scores > thresholds))
        return thresholds

    def _learned(self) -> dict[str, Any]:
        experts = self._experts
        return {
            "steps": experts.steps,
            "levels": experts.levels.tolist(),
            "weights": experts.weights.tolist(),
            "squared_losses": experts.squared_losses.tolist(),
            "scores": self._window.oldest_first(),
        }

    def _restore(self, learned: dict[str, Any]) -> None:
        self._window, self._experts.steps = Window(self.window, learned["scores"]), learned["steps"]
        for name in ("levels", "weights", "squared_losses"):
            getattr(self._experts, name)[:] = learned[name]
