"""The ways to calibrate under label shift, side by side on one draw of the data."""

import warnings
from contextlib import suppress
from typing import Any, NamedTuple

import numpy as np

from conformal_shift._core.checks import Floats
from conformal_shift._core.class_scores import adaptive_scores, of_true_class
from conformal_shift._ratios.class_weights import (
    METHODS,
    Labels,
    conditional_thresholds,
    estimate_class_weights,
    weighted_thresholds,
)

ALPHA = 0.1


class Sample(NamedTuple):
    probabilities: Floats
    labels: Labels

    def scores(self, rng: np.random.Generator) -> Floats:
        return adaptive_scores(self.probabilities, rng.random(len(self.labels)))


def set_performance(sets: np.ndarray, labels: Labels) -> dict[str, float]:
    return {"coverage": of_true_class(sets, labels).mean(), "size": sets.sum(axis=1).mean()}


def _estimates(held_out: Sample, target: Floats) -> dict[str, Floats]:
    """A method whose confusion matrix is singular has no weights, and so no row in this trial."""
    found, classes = {}, range(target.shape[1])
    for method in METHODS:
        # Weights clipped to 0 are counted, not warned of.
        with warnings.catch_warnings(action="ignore"), suppress(np.linalg.LinAlgError):
            found[method] = estimate_class_weights(method, *held_out, target, classes)
    return found


def compare(
    calibration: Sample,
    held_out: Sample,
    unlabelled: Sample,
    test: Sample,
    true_w: Floats,
    rng: np.random.Generator,
) -> list[dict[str, Any]]:
    labels = calibration.labels
    scores, test_scores = of_true_class(calibration.scores(rng), labels), test.scores(rng)
    estimated = _estimates(held_out, unlabelled.probabilities)
    weights = {"unweighted": np.ones(len(true_w)), "oracle": true_w, **estimated}
    thresholds = {arm: weighted_thresholds(scores, labels, ALPHA, w) for arm, w in weights.items()}
    thresholds["conditional"] = conditional_thresholds(scores, labels, ALPHA, len(true_w))
    return [
        {
            "arm": arm,
            **set_performance(test_scores <= q, test.labels),
            "zero_weight": arm in estimated and estimated[arm].min() == 0,
        }
        for arm, q in thresholds.items()
    ]
