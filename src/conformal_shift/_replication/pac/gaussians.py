"""Two Gaussians, with the authors' fitted classifier.

It is linear, so its 2047 nuisance coordinates collapse into one normal, and a threshold's target
error is an integral over x1 that needs no test set. A score is minus the log-odds of a label.
"""

from collections.abc import Callable
from functools import cache, partial
from typing import Any, NamedTuple

import numpy as np
from scipy.special import expit, ndtr

from conformal_shift._core.checks import Floats
from conformal_shift._core.pac_threshold import pac_threshold
from conformal_shift._core.threshold import conformal_threshold
from conformal_shift.experiment._logistic import logistic_ratio
from conformal_shift.experiment._streams import Streams

SLOPE, INTERCEPT, NOISE = 5.42774, 0.15022, 0.95972  # from sangdon/pac-ps-w at b555feb
SOURCE_SD, TRUE_BOUND, TRAINING_ROWS = 5, 5, 50_000
NODES = np.linspace(-7, 7, 561)
MASSES = np.exp(-(NODES**2) / 2) / np.exp(-(NODES**2) / 2).sum()


class Heuristic(NamedTuple):
    """The estimated ratio, fixed over trials."""

    ratio: Callable[[Floats], Floats]
    on_training_rows: Floats
    bound: float


def true_ratio(x1: Floats) -> Floats:
    return TRUE_BOUND * np.exp(-0.48 * x1**2)


@cache
def heuristic(shared: Streams) -> Heuristic:
    """Logistic regression on x1 squared; on x1 alone it could not see a change of variance."""
    rng = shared("discriminator")
    source, target = rng.normal(0, SOURCE_SD, TRAINING_ROWS), rng.normal(0, 1, TRAINING_ROWS)
    odds = logistic_ratio(source[:, None] ** 2, target[:, None] ** 2)

    def ratio(x1: Floats) -> Floats:
        return odds(x1[:, None] ** 2)

    return Heuristic(ratio, ratio(source), ratio(np.r_[source, target]).max())


def error_and_size(q: Any) -> tuple[float, float]:
    """On the target, for one threshold or one for each node."""
    mean = SLOPE * NODES + INTERCEPT
    lacks_one, lacks_zero = ndtr((-q - mean) / NOISE), ndtr((mean - q) / NOISE)
    error = expit(5 * NODES) * lacks_one + expit(-5 * NODES) * lacks_zero
    return float(MASSES @ error), float(MASSES @ (2 - lacks_one - lacks_zero))


def trial(streams: Streams, rows: int, epsilon: float, delta: float) -> list[dict[str, Any]]:
    rng, fitted = streams("data"), heuristic(streams.shared())
    x1, target_x1 = rng.normal(0, SOURCE_SD, rows), rng.normal(0, 1, rows)
    log_odds = SLOPE * x1 + INTERCEPT + NOISE * rng.normal(size=rows)
    scores = np.where(rng.random(rows) < expit(5 * x1), -log_odds, log_odds)
    w, h = true_ratio(x1), fitted.ratio(x1)
    pac = partial(pac_threshold, scores, epsilon, delta, random_state=streams.integer("rejection"))
    bins: dict[str, Any] = {
        "target_weights": fitted.ratio(target_x1),
        "training_weights": fitted.on_training_rows,
    }
    bound = max(fitted.bound, h.max())
    thresholds = {
        "ps": pac("ps"),
        "wsci": conformal_threshold(scores, epsilon, w, true_ratio(NODES)),
        "ps-c": pac("ps-c", max_weight=TRUE_BOUND),
        "ps-r": pac("ps-r", weights=w, max_weight=TRUE_BOUND),
        "wsci_estimated": conformal_threshold(scores, epsilon, h, fitted.ratio(NODES)),
        "ps-c_estimated": pac("ps-c", max_weight=bound),
        "ps-r_estimated": pac("ps-r", weights=h, max_weight=bound),
        "ps-m": pac("ps-m", weights=h, **bins),
        "ps-w": pac("ps-w", weights=h, **bins),
    }
    outcomes = {arm: error_and_size(q) for arm, q in thresholds.items()}
    return [
        {"arm": arm, "error": error, "size": size, "violation": error > epsilon}
        for arm, (error, size) in outcomes.items()
    ]
