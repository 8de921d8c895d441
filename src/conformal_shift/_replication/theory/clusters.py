"""Fifteen calibration points from each of two normal groups, and test points from a third."""

from typing import Any

import numpy as np

from conformal_shift._core.checks import Floats
from conformal_shift._core.clusters import group_threshold
from conformal_shift._core.intervals import between, performance
from conformal_shift._core.threshold import conformal_threshold
from conformal_shift.experiment._streams import Streams

ALPHA = 0.2
MEANS = np.array([0, 1.5, 2])  # of the two groups, then of the target
SIZE, TEST_POINTS = 15, 10


def densities(x: Floats) -> Floats:
    return np.exp(-((x[:, None] - MEANS) ** 2) / 2)


def trial(streams: Streams) -> list[dict[str, Any]]:
    rng, n = streams("points"), 2 * SIZE
    x = rng.normal(np.repeat(MEANS, [SIZE, SIZE, TEST_POINTS]))
    y = rng.normal(size=len(x)) * np.exp(x / 2)  # the model predicts 0
    scores, w = np.abs(y[:n]), densities(x)
    mixture = w[:, 2] / w[:, :2].mean(axis=1)
    thresholds = {
        "exact": group_threshold(scores, ALPHA, [SIZE, SIZE], w[:n], w[n:]),
        "mixture": conformal_threshold(scores, ALPHA, mixture[:n], mixture[n:]),
        "unweighted": np.full(TEST_POINTS, conformal_threshold(scores, ALPHA)),
    }
    return [{"arm": arm, **performance(between(-q, q), y[n:])} for arm, q in thresholds.items()]
