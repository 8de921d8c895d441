"""Conformal PID control on a stream of scores."""

from collections import deque
from math import copysign, inf, log, pi, tan
from typing import Any

import numpy as np
from numba.extending import register_jitable
from numpy.typing import ArrayLike

from conformal_shift._core.checks import Floats, as_count, as_level, as_vector
from conformal_shift.online._arguments import as_number, as_score, as_scores
from conformal_shift.online._state import Method


@register_jitable
def integrator(surplus: float, u: int, gain: float, saturation: float) -> float:
    """K tan(E ln u / (C u)), where E is the surplus of misses before round u."""
    if gain == 0:
        return 0.0
    angle = surplus * log(u) / (saturation * u)
    return gain * tan(angle) if abs(angle) < pi / 2 else copysign(inf, angle)


class PID(Method):
    """Conformal PID control (Angelopoulos, Candès and Tibshirani 2023).

    The threshold is p_t + I_t + d_t. The tracker p moves by eta (err - alpha) after each round,
    the integrator I grows with the surplus of misses so far, and d is your own forecast of the
    score, if you have one. Scores may be negative: for an asymmetric interval, run one `PID` at
    alpha / 2 on y - forecast, and another on forecast - y.

    Guarantee: after T >= 4 rounds, |miss_rate - alpha| <= pi C / (2 ln T) + (h + 1) / T. With a
    constant step and no integrator it is at most (b / eta + h) / T, where b is the largest
    |score - scorecast|. `bound` is whichever applies.

    Assumptions: none on the scores. A step that follows the window, with `gain=0`, has no bound.

    Args:
        alpha: The miss rate to reach.
        rate: lambda. The step eta is this times the range of the latest scores. If two or more
            are all equal, their size, or else 1, stands for the range.
        window: How many scores give that range; None makes `rate` itself the step.
        gain: K, in the scores' units; 0 leaves the integrator out. None takes the largest
            absolute score so far, or 1 while that is 0.
        saturation: C. The smaller it is, the sooner the threshold becomes infinite.
        delay: h. A round's threshold uses only the scores of h or more rounds before it.

    Examples:
        >>> pid = PID(alpha=0.25, rate=1, window=None, gain=0)
        >>> pid.run([1, 1, 1, 1])
        array([0.  , 0.75, 1.5 , 1.25])
        >>> pid.threshold(scorecast=10), pid.miss_rate, pid.bound
        (11.0, 0.5, 0.5)
    """

    def __init__(
        self,
        alpha: float = 0.1,
        rate: float = 0.1,
        window: int | None = 100,
        *,
        gain: float | None = None,
        saturation: float = 1.0,
        delay: int = 1,
    ) -> None:
        self.alpha, self.rate = float(as_level(alpha)), as_number(rate, "rate")
        self.window = None if window is None else as_count(window, "window")
        self.gain = None if gain is None else as_number(gain, "gain")
        self.saturation, self.delay = as_number(saturation, "saturation"), as_count(delay, "delay")
        if self.saturation == 0:
            raise ValueError("saturation must be above 0")
        self._tracker = self._largest = self._reach = 0.0
        self._scores: deque[float] = deque(maxlen=self.window or 0)
        self._issued = deque([0.0] * self.delay, self.delay)  # p + I of the coming h rounds

    @property
    def bound(self) -> float:
        """The most that |miss_rate - alpha| can be by now; inf where no theorem speaks."""
        T, h = self.rounds, self.delay
        if self.gain != 0:
            return pi * self.saturation / (2 * log(T)) + (h + 1) / T if T >= 4 else inf
        return (self._reach / self.rate + h) / T if T and self.rate and not self.window else inf

    def threshold(self, scorecast: float = 0.0, ahead: int = 0) -> float:
        """The coming round's threshold, or that of a round up to `delay` - 1 `ahead` of it."""
        if as_count(ahead, "ahead", least=0) >= self.delay:
            raise ValueError(f"ahead must be below the delay, {self.delay}, not {ahead}")
        return self._issued[ahead] + as_score(scorecast, "scorecast")

    def update(self, score: float, scorecast: float = 0.0) -> None:
        """End the round with its true score, and the scorecast that its threshold had."""
        score = as_score(score)
        missed, surplus = score > self.threshold(scorecast), self.misses - self.alpha * self.rounds
        self.rounds += 1
        self.misses += missed
        self._tracker += self._step(score) * (missed - self.alpha)
        self._scores.append(score)
        self._largest = max(self._largest, abs(score))
        self._reach = max(self._reach, abs(score - float(scorecast)))
        gain = (self._largest or 1.0) if self.gain is None else self.gain
        self._issued.append(self._tracker + integrator(surplus, self.rounds, gain, self.saturation))

    def _step(self, score: float) -> float:
        if not self._scores:  # the authors' first step ignores the units; the default's does not
            return self.rate * (abs(score) if self.window and self.gain is None else 1.0)
        low, high = min(self._scores), max(self._scores)
        if low == high and len(self._scores) > 1:  # the authors' tracker would stand still for ever
            return self.rate * (abs(high) or 1.0)
        return self.rate * (high - low)

    def run(self, scores: ArrayLike, scorecasts: ArrayLike | None = None) -> Floats:
        """Play one round for each score, as stepping would, and return their thresholds."""
        scores = as_scores(scores)
        given = np.zeros(len(scores)) if scorecasts is None else scorecasts
        casts = as_vector(given, "scorecasts", len(scores), finite=True)
        thresholds = np.empty(len(scores))
        for t, (score, cast) in enumerate(zip(scores.tolist(), casts.tolist(), strict=True)):
            thresholds[t] = self.threshold(cast)
            self.update(score, cast)
        return thresholds

    def _learned(self) -> dict[str, Any]:
        return {
            "numbers": [self._tracker, self._largest, self._reach],
            "scores": list(self._scores),
            "issued": list(map(repr, self._issued)),  # JSON has no infinity
        }

    def _restore(self, learned: dict[str, Any]) -> None:
        self._tracker, self._largest, self._reach = learned["numbers"]
        self._scores.extend(learned["scores"])
        self._issued.extend(map(float, learned["issued"]))
