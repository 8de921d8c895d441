"""Numbers that say whether weighted intervals deserve trust."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from conformal_shift._core.checks import Floats, as_test_weights, as_vector, as_weights
from conformal_shift._core.threshold import conformal_threshold
from conformal_shift._core.weights import effective_sample_size


@dataclass(frozen=True)
class Diagnostics:
    """What `diagnose_weights` and the estimators' `diagnose` return.

    Attributes:
        effective_sample_size: (sum w)^2 / sum w^2. Coverage varies from one calibration to the
            next about as it would with this many unshifted rows.
        largest_weight_share: The heaviest calibration row's share of the total weight. Near or
            above alpha, one row decides the threshold.
        infinite_share: The share of test rows whose interval is infinite, or whose set holds
            every label, because too little calibration weight stands behind them.
        separability: The chance that a test row outweighs a calibration row (the AUC). It is 0.5
            when the weights see no shift. Near 1, the samples hardly overlap, or the ratio is
            overfitted.
    """

    effective_sample_size: float
    largest_weight_share: float
    infinite_share: float
    separability: float


def diagnose_weights(weights: ArrayLike, test_weights: ArrayLike, alpha: float) -> Diagnostics:
    """Judge the weights of the calibration rows and of the test rows.

    Guarantee: none. These numbers can show that weights are unusable, not that they are right.

    Assumptions: both sets of weights are on one scale. No diagnostic can tell from unlabelled
    rows whether the law of Y given X has changed.

    Examples:
        >>> found = diagnose_weights([7, 1, 1, 1], test_weights=[1, 4], alpha=0.25)
        >>> round(found.effective_sample_size, 2), found.infinite_share
        (1.92, 0.5)
    """
    weights = as_weights(weights)
    test_weights = as_test_weights(as_vector(test_weights, "test_weights"))
    if len(weights) == 0 or len(test_weights) == 0:
        raise ValueError("weights and test_weights must not be empty")
    thresholds = conformal_threshold(np.zeros(len(weights)), alpha, weights, test_weights)
    return Diagnostics(
        effective_sample_size=effective_sample_size(weights),
        largest_weight_share=float(1 / (weights / weights.max()).sum()),
        infinite_share=float(np.isinf(thresholds).mean()),
        separability=_chance_above(test_weights, np.sort(weights)),
    )


def _chance_above(values: Floats, ordered: Floats) -> float:
    below, up_to = np.searchsorted(ordered, values), np.searchsorted(ordered, values, "right")
    return float((below + up_to).mean() / 2 / len(ordered))  # a tie counts half
