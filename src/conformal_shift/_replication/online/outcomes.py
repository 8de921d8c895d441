"""What became of each round's interval, in the terms that all of MVP's studies report."""

from typing import Any, NamedTuple

import numpy as np

from conformal_shift._core.checks import Floats
from conformal_shift.online import MVP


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
