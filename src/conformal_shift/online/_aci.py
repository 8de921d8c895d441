"""Adaptive conformal inference on a stream of scores."""

from fractions import Fraction
from math import inf
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from conformal_shift._core.checks import Floats, as_count, as_level
from conformal_shift.online import _kernels
from conformal_shift.online._arguments import (
    Quantile,
    as_number,
    as_quantile,
    as_score,
    as_scores,
    common_scale,
    decimal,
)
from conformal_shift.online._state import Method
from conformal_shift.online._window import Window


class ACI(Method):
    """Adaptive conformal inference (Gibbs and Candès 2021).

    The threshold is the 1 - alpha_t quantile of past scores, and after each round
    alpha_{t+1} = alpha_t + gamma (alpha - err_t). The level is never clipped: below 0 the
    threshold is inf, and above 1 it is -inf, the empty set. A tie is covered.

    Guarantee: after T rounds, |miss_rate - alpha| <= (max(alpha_1, 1 - alpha_1) + gamma) /
    (gamma T), which is `bound`. It says nothing of one round, or of the sets' sizes.

    Assumptions: none on the scores, which an adversary may choose. Momentum has no such bound.

    Args:
        alpha: The miss rate to reach.
        gamma: The step size. With 0 the level stays where it starts.
        window: How many of the latest scores to keep; None keeps all.
        initial_alpha: alpha_1, from 0 to 1; None means alpha.
        scores: Calibration scores to start from, oldest first.
        fixed: Keep all of `scores`, and no others, whatever `window` is.
        momentum: Replace err_t by its mean over the past, with weights that fall by this factor
            a round. The paper tries 0.95; 0 is the simple update.
        quantile: "conformal" takes the ceil((1 - alpha_t)(n + 1))-th smallest score.
            "interpolated" follows the authors' code, rounding included.

    Examples:
        >>> aci = ACI(alpha=0.2, gamma=0.1, scores=range(1, 11), fixed=True)
        >>> aci.threshold()
        9.0
        >>> aci.update(100)
        >>> aci.run([100, 100, 0])
        array([10., inf, inf])
        >>> aci.level, aci.miss_rate, aci.bound
        (0.08, 0.5, 2.25)
    """

    def __init__(
        self,
        alpha: float = 0.1,
        gamma: float = 0.005,
        window: int | None = 1250,
        initial_alpha: float | None = None,
        *,
        scores: ArrayLike = (),
        fixed: bool = False,
        momentum: float = 0.0,
        quantile: Quantile = "conformal",
    ) -> None:
        self.alpha, self.gamma = float(as_level(alpha)), as_number(gamma, "gamma")
        self.window = None if window is None else as_count(window, "window")
        first = alpha if initial_alpha is None else initial_alpha
        self.initial_alpha = as_number(first, "initial_alpha", 1)
        self.fixed, self.momentum = bool(fixed), as_number(momentum, "momentum", 1)
        self.quantile, self._interpolate = as_quantile(quantile), quantile == "interpolated"
        self._choose_units()
        self._calibrate(scores)

    def _calibrate(self, scores: ArrayLike) -> None:
        self._window = Window(None if self.fixed else self.window, scores)
        self._look_ahead()

    def _look_ahead(self) -> None:
        self._threshold = self._window.threshold(self._state[0], self._scale, self._interpolate)

    def _choose_units(self) -> None:
        """Hold the level as a whole number of units, or in plain floats as the authors do."""
        self._scale, self._state = 1, (self.initial_alpha, 0.0, 0.0)
        self._rule = (self.gamma, self.alpha, 1.0, self.momentum)
        if not self._interpolate:
            self._scale = common_scale(self.alpha, self.initial_alpha, self.gamma)
            alpha, one = decimal(self.alpha).as_integer_ratio()
            gamma = int(decimal(self.gamma) * self._scale / one)
            self._rule = (gamma, alpha, one, self.momentum)
            self._state = (int(decimal(self.initial_alpha) * self._scale), 0.0, 0.0)

    @property
    def level(self) -> float:
        """alpha_t, the level of the coming round."""
        return self._state[0] / self._scale

    @property
    def bound(self) -> float:
        """The most that |miss_rate - alpha| can be by now; inf where the theorem is silent."""
        if self.momentum or not self.gamma or not self.rounds:
            return inf
        reach = max(self.initial_alpha, 1 - self.initial_alpha) + self.gamma
        return reach / (self.gamma * self.rounds)

    def threshold(self) -> float:
        """The coming round's threshold. Asking changes nothing."""
        return self._threshold

    def update(self, score: float) -> None:
        """End the round with its true score."""
        score = as_score(score)
        missed = score > self._threshold
        self._state = _kernels.aci_step(self._state, missed, self._rule)
        if not self.fixed:
            self._window.push(score)
        self._look_ahead()
        self.rounds += 1
        self.misses += missed

    def run(self, scores: ArrayLike) -> Floats:
        """Play one round for each score, as stepping would, and return their thresholds."""
        scores = as_scores(scores)
        if not self._floats_are_exact(len(scores)):
            return np.array([self._step(score) for score in scores.tolist()], dtype=float)
        added = 0 if self.fixed else len(scores)
        state, rule = _floats(self._state), _floats(self._rule)
        options = (float(self._scale), self._interpolate, self.fixed)
        window = self._window.with_room(added)
        thresholds, state = _kernels.aci_rounds(*window, scores, state, rule, *options)
        self._set_state(*state)
        self._window.seen += added
        self._look_ahead()
        self.rounds += len(scores)
        self.misses += int(np.count_nonzero(scores > thresholds))
        return thresholds

    def _step(self, score: float) -> float:
        threshold = self.threshold()
        self.update(score)
        return threshold

    def _floats_are_exact(self, more: int) -> bool:
        """Whether the rank's arithmetic fits in 53 bits, as it does for short decimals."""
        n = min(self._window.seen + more, self._window.limit)
        return self._scale * (n + 1) < 2**53 / (1 + self.gamma)

    def _set_state(self, level: float | Fraction, errors: float, weight: float) -> None:
        whole = not (self._interpolate or (self.momentum and weight))
        self._state = (int(level) if whole else float(level), errors, weight)

    def _learned(self) -> dict[str, Any]:
        level, *momentum = self._state
        exact = str(Fraction(level) / self._scale)
        return {"level": exact, "momentum": momentum, "scores": self._window.oldest_first()}

    def _restore(self, learned: dict[str, Any]) -> None:
        self._set_state(Fraction(learned["level"]) * self._scale, *learned["momentum"])
        self._calibrate(learned["scores"])


def _floats(numbers: tuple[float, ...]) -> Any:
    return tuple(map(float, numbers))
