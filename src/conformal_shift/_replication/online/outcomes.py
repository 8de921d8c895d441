"""What became of each round's interval, in the terms that all of MVP's studies report."""

from typing import Any, NamedTuple

import numpy as np

from conformal_shift._core.checks import Floats
from conformal_shift.online import ACI, MVP

SKIPPED = 10  # the first rounds, which only fill the window of ACI


class Outcomes(NamedTuple):
    covered: np.ndarray
    width: Floats
    trivial: np.ndarray  # the interval holds every outcome
    clipped: np.ndarray  # the score was above 1

    def means(self, rounds: Any = slice(None)) -> dict[str, float]:
        names = ("coverage", "width", "trivial_share", "clipped_share")
        return {name: float(x[rounds].mean()) for name, x in zip(names, self, strict=True)}


def of_thresholds(residuals: Floats, q: Floats) -> Outcomes:
    return Outcomes(np.abs(residuals) <= q, 2 * q, np.isinf(q), np.zeros(len(q), bool))


def of_mvp(mvp: MVP, residuals: Floats, scale: float, groups: Any = None) -> Outcomes:
    """On the score |residual| / scale. As in the notebooks, a trivial width counts as 2 scale."""
    scores = np.abs(residuals) / scale
    clipped = np.minimum(scores, 1)
    q = mvp.run(clipped, groups)
    return Outcomes(clipped <= q, 2 * scale * q, q == 1, scores > 1)


def of_aci(scores: Floats) -> Outcomes:
    """The notebook's: thresholds stay within [0, 1], and skipped rounds are covered at width 0."""
    aci = ACI(window=100, scores=scores[:SKIPPED], quantile="interpolated")
    q = np.r_[np.zeros(SKIPPED), np.clip(aci.run(scores[SKIPPED:]), 0, 1)]
    return Outcomes((scores <= q) | (np.arange(len(q)) < SKIPPED), 2 * q, q == 1, scores > 1)
