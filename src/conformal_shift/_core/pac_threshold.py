"""PAC thresholds under covariate shift (Park, Dobriban, Lee and Bastani 2022).

As everywhere here, a larger score is a worse fit, so our threshold is the paper's -tau.
"""

import warnings
from bisect import bisect_left
from math import ceil, log, log1p
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import betaincc, betaincinv

from conformal_shift._core.checks import (
    Floats,
    as_count,
    as_level,
    as_test_weights,
    as_vector,
    as_weights,
)

METHODS = ("ps", "ps-c", "ps-r", "ps-m", "ps-w")


def pac_threshold(
    scores: ArrayLike,
    epsilon: float,
    delta: float,
    method: str = "ps",
    *,
    weights: ArrayLike | None = None,
    max_weight: float | None = None,
    target_weights: ArrayLike | None = None,
    training_weights: ArrayLike | None = None,
    bins: int = 10,
    slack: float = 0.001,
    random_state: Any = None,
) -> float:
    """One threshold whose miss rate on the target is probably at most epsilon.

    If the rows are too few, it is infinite, and a warning says how many would do.

    Guarantee: with probability at least 1 - delta over the calibration, a target score exceeds
    the threshold with probability at most epsilon. "ps-m" has no guarantee.

    Assumptions: independent rows, an unchanged law of Y given X, and by method:

    | Method | Needs | Assumes |
    |---|---|---|
    | "ps" | | no shift |
    | "ps-c" | `max_weight` | it bounds the true ratio, whose source mean is 1 |
    | "ps-r" | `weights`, `max_weight` | the true ratio at any scale, and a bound on it |
    | "ps-m" | `weights`, `target_weights`, `training_weights` | |
    | "ps-w" | the same | each density varies within a bin by at most `slack`, in mass |

    Args:
        scores: The calibration scores.
        epsilon: The miss rate to stay under.
        delta: The chance of failing to.
        method: See the table.
        weights: The calibration rows' weights. For "ps-m" and "ps-w" they only choose a row's
            bin, and may be rough.
        max_weight: The bound b.
        target_weights: The weights of unlabelled target rows.
        training_weights: The weights of other source rows, whose quantiles are the bins' edges.
        bins: The number of bins, K.
        slack: The smoothness allowance, E.
        random_state: Seeds the rejection sampling.

    Examples:
        >>> pac_threshold(range(1, 101), epsilon=0.1, delta=0.05)  # 4 misses are allowed
        96.0
    """
    scores = as_vector(scores, "scores")
    epsilon, delta = float(as_level(epsilon, "epsilon")), float(as_level(delta, "delta"))
    if method not in METHODS:
        raise ValueError(f"method must be one of {METHODS}, not {method!r}")
    if method == "ps":
        return ps(scores, epsilon, delta)
    if method == "ps-c":
        if not _needed(max_weight, "max_weight") >= 1:
            raise ValueError("max_weight must be at least 1, as a density ratio has mean 1")
        return ps(scores, epsilon / _needed(max_weight, "max_weight"), delta)
    w = as_weights(_needed(weights, "weights"), length=len(scores))
    v = np.random.default_rng(random_state).random(len(scores))
    if method == "ps-r":
        if not (w <= _needed(max_weight, "max_weight")).all():
            raise ValueError(f"max_weight must bound the weights, which reach {w.max():g}")
        return ps_r(scores, epsilon, delta, w, _needed(max_weight, "max_weight"), v)
    edges = bin_edges(_vector(training_weights, "training_weights"), as_count(bins, "bins"))
    rows = np.searchsorted(edges, w, "right")
    target_rows = np.searchsorted(edges, _vector(target_weights, "target_weights"), "right")
    source, target = (np.bincount(r, minlength=len(edges) + 1) for r in (rows, target_rows))
    if method == "ps-m":
        with np.errstate(divide="ignore", invalid="ignore"):
            ratio = np.where(target == 0, 0, (target / target.sum()) / (source / source.sum()))
        return ps_r(scores, epsilon, delta, ratio[rows], ratio.max(), v)
    low, high = weight_intervals(source, target, delta / 2, slack)
    return ps_w(scores, epsilon, delta / 2, low[rows], high[rows], high.max(), v)


def _needed(value: Any, name: str) -> Any:
    if value is None:
        raise ValueError(f"this method needs {name}")
    return value


def _vector(weights: ArrayLike | None, name: str) -> Floats:
    if len(vector := as_test_weights(as_vector(_needed(weights, name), name), name)) == 0:
        raise ValueError(f"{name} must not be empty")
    return vector


def certified(errors: int, n: int, epsilon: float, delta: float) -> bool:
    """Whether the Clopper-Pearson bound U(errors, n, delta) is at most epsilon."""
    return errors < n and epsilon > 0 and betaincc(errors + 1, n - errors, epsilon) <= delta


def most_errors(n: int, epsilon: float, delta: float) -> int | None:
    """k*: the most errors among n that are certified; None if not even 0 is."""
    too_many = bisect_left(range(n), True, key=lambda k: not certified(k, n, epsilon, delta))
    return too_many - 1 if too_many else None


def ps(scores: Floats, epsilon: float, delta: float) -> float:
    """The (k* + 1)-th largest score."""
    k = most_errors(len(scores), epsilon, delta)
    if k is None:
        return _trivial(len(scores), epsilon, delta, kept_share=1)
    return float(np.partition(scores, -k - 1)[-k - 1])


def ps_r(scores: Floats, epsilon: float, delta: float, w: Floats, b: float, v: Floats) -> float:
    """PS on the rows that rejection sampling keeps, given the uniforms v."""
    kept = scores[v <= w / b]
    if most_errors(len(kept), epsilon, delta) is None:
        return _trivial(len(scores), epsilon, delta, kept_share=(w / b).sum() / max(len(w), 1))
    return ps(kept, epsilon, delta)


def ps_w(
    scores: Floats, epsilon: float, delta: float, low: Floats, high: Floats, b: float, v: Floats
) -> float:
    """PS-R under the worst weights within [low, high]: high for an error, low for any other."""
    if b == np.inf:
        return _trivial(len(scores), epsilon, delta, kept_share=0)
    as_errors, as_others = np.sort(scores[v <= high / b]), np.sort(scores[v <= low / b])

    def safe(q: float) -> bool:
        errors = len(as_errors) - int(np.searchsorted(as_errors, q, "right"))
        return certified(
            errors, errors + int(np.searchsorted(as_others, q, "right")), epsilon, delta
        )

    first = bisect_left(as_errors, True, key=safe)
    if first == len(as_errors):
        return _trivial(len(scores), epsilon, delta, kept_share=(low / b).mean())
    return float(as_errors[first])


def bin_edges(training_weights: Floats, bins: int) -> Floats:
    """The inner edges of bins closed on the left. Tied weights give fewer bins, none empty."""
    quantiles = np.quantile(training_weights, np.arange(1, bins) / bins, method="higher")
    return np.unique(quantiles[quantiles > training_weights.min()])


def weight_intervals(
    source: np.ndarray, target: np.ndarray, delta: float, slack: float
) -> tuple[Floats, Floats]:
    """Bounds on each bin's weight from its counts, all holding with probability 1 - delta."""
    if not 0 <= slack < 1:
        raise ValueError(f"slack must be at least 0 and below 1, not {slack!r}")
    tail = delta / (4 * len(source))
    (p_low, p_high), (q_low, q_high) = (
        _clopper_pearson(source, tail),
        _clopper_pearson(target, tail),
    )
    with np.errstate(divide="ignore"):
        low = np.maximum(q_low - slack, 0) / (p_high + slack)
        return low, (q_high + slack) / np.maximum(p_low - slack, 0)


def _clopper_pearson(k: np.ndarray, tail: float) -> tuple[Floats, Floats]:
    n = k.sum()
    low = np.where(k == 0, 0, betaincinv(k, n - k + 1, tail))
    return low, np.where(k == n, 1, 1 - betaincinv(n - k, k + 1, tail))


def _trivial(rows: int, epsilon: float, delta: float, kept_share: float) -> float:
    if epsilon * kept_share == 0:
        why = (
            "the weights have no finite bound, since part of the target has too few calibration "
            "rows behind it. Add rows there, or use fewer bins or less slack"
        )
    else:
        needed = ceil(log(delta) / log1p(-epsilon))  # (1 - epsilon)^n <= delta
        why = f"{rows} calibration rows are too few for this epsilon and delta; "
        if kept_share == 1:
            why += f"{needed} would do"
        else:
            enough = ceil((needed + 2 * needed**0.5 + 2) / kept_share)  # with room for bad luck
            why += f"{needed} must survive rejection sampling, for which about {enough} would do"
    warnings.warn(f"the PAC set is trivial: {why}", stacklevel=4)
    return np.inf
