"""The conformal threshold, weighted or not, exact in spite of floating point."""

from bisect import bisect_left
from fractions import Fraction
from itertools import accumulate
from math import ceil
from typing import Any, overload

import numpy as np
from numpy.typing import ArrayLike, NDArray

from conformal_shift._core.checks import Floats, as_level, as_test_weights, as_vector, as_weights

EPSILON = float(np.finfo(np.float64).eps)
CHUNK = 2**14  # numbers at a time, so that intermediate arrays stay in the cache


def plain_threshold(scores: Any, alpha: Any, weights: Any, test_weight: Any) -> Any:
    """Quantile(1 - alpha; sum_i p_i delta(V_i) + p_{n+1} delta(infinity)), as the paper has it."""
    p = weights / (weights.sum() + test_weight)
    return min((v for v in scores if p[scores <= v].sum() >= 1 - alpha), default=np.inf)


@overload
def conformal_threshold(scores: ArrayLike, alpha: float | Fraction) -> float: ...
@overload
def conformal_threshold(
    scores: ArrayLike,
    alpha: float | Fraction,
    weights: ArrayLike | None,
    test_weights: ArrayLike | None,
) -> Any: ...
def conformal_threshold(
    scores: ArrayLike,
    alpha: float | Fraction,
    weights: ArrayLike | None = None,
    test_weights: ArrayLike | None = None,
) -> Any:
    """The 1 - alpha quantile of the calibration scores, with the test point's mass at infinity.

    It is the smallest score V for which the weights of the scores up to V sum to at least
    (1 - alpha) (all weights + the test weight), or infinity if there is none. Unweighted, that is
    the ceil((1 - alpha)(n + 1))-th smallest score. Rounding never moves the rank.

    Guarantee: a test score is at most its threshold with probability at least 1 - alpha.

    Assumptions: unweighted, the calibration and test scores are exchangeable. Weighted, only the
    law of X shifts, and the weights are the true ratio of target to source density, at any scale.

    Args:
        scores: The calibration scores; larger means a worse fit.
        alpha: The miss rate, read as the decimal typed.
        weights: One weight for each score.
        test_weights: The weights of the test points. Give both kinds of weight or neither.

    Returns:
        One threshold for each test weight, or a float if unweighted.

    Examples:
        >>> conformal_threshold([1, 2, 3, 4, 5, 6, 7, 8, 9], alpha=0.1)
        9.0
        >>> conformal_threshold([1, 2, 3, 4], 0.25, weights=[7, 1, 1, 1], test_weights=[0, 1, 3, 4])
        array([ 2.,  3.,  4., inf])
    """
    scores, level = as_vector(scores, "scores"), 1 - as_level(alpha)
    if weights is None and test_weights is None:
        rank = ceil(level * (len(scores) + 1))
        return float(np.partition(scores, rank - 1)[rank - 1]) if rank <= len(scores) else np.inf
    if weights is None or test_weights is None:
        raise ValueError("weights and test_weights go together: give both or neither")
    weights = as_weights(weights, length=len(scores))
    test_weights = as_test_weights(test_weights)
    order = _order_that_matters(scores, weights, float(level))
    places = weighted_places(weights.take(order), level, test_weights.ravel())
    first, last = places.min(initial=len(scores)), places.max(initial=0)
    places -= first
    candidates = np.append(scores[order[first : last + 1]], np.inf)
    return candidates.take(places).reshape(test_weights.shape)[()]


def _order_that_matters(scores: Floats, weights: Floats, level: float) -> NDArray[np.intp]:
    """An argsort, but the low scores stay unsorted if they weigh too little to hold a threshold."""
    if len(scores) > CHUNK:
        is_low = scores < np.quantile(scores[::64], 0.9 * level, method="lower")
        shares = weights / weights.max()
        if shares @ is_low < 0.99 * level * shares.sum():
            low, high = np.flatnonzero(is_low), np.flatnonzero(~is_low)
            return np.concatenate([low, high[np.argsort(scores[high])]])
    return np.argsort(scores)


def weighted_places(weights: Floats, level: Fraction, test_weights: Floats) -> NDArray[np.intp]:
    """The first j with weights[0] + ... + weights[j] >= level (all + test weight); n if none."""
    if len(weights) == 0 or len(test_weights) == 0:
        return np.zeros(len(test_weights), np.intp)
    exponent = np.frexp(weights.max())[1]  # scaling by a power of two is exact
    with np.errstate(over="ignore", under="ignore"):
        cumulative, sum_error = _accurate_cumsum(weights, exponent)
        places, too_close = np.empty(len(test_weights), np.intp), np.empty(len(test_weights), bool)
        for chunk in _chunks(len(test_weights)):
            needed = float(level) * (cumulative[-1] + np.ldexp(test_weights[chunk], -exponent))
            places[chunk], too_close[chunk] = _float_places(cumulative, sum_error, needed)
    if too_close.any():
        distinct, back = np.unique(test_weights[too_close], return_inverse=True)
        places[too_close] = _exact_places(weights, level, distinct)[back]
    return places


def _float_places(
    cumulative: Floats, sum_error: float, needed: Floats
) -> tuple[NDArray[np.intp], NDArray[np.bool_]]:
    """The places, and which of them rounding could have moved."""
    least = needed * (1 - 8 * EPSILON) - 2 * sum_error
    most = needed * (1 + 8 * EPSILON) + 2 * sum_error
    # Test weights are mostly small beside the total, so their places lie in a short stretch.
    start, stop = np.searchsorted(cumulative, [least.min(), least.max()])
    places = start + np.searchsorted(cumulative[start:stop], least)
    return places, (places < len(cumulative)) & (cumulative.take(places, mode="clip") < most)


def _accurate_cumsum(weights: Floats, exponent: int) -> tuple[Floats, float]:
    """Running sums of weights / 2^exponent, each below 1, and their error beyond one rounding."""
    grid = 2.0 ** (len(weights).bit_length() - 53)
    sums, carry = np.empty(len(weights)), 0j
    for chunk in _chunks(len(weights)):
        scaled = np.ldexp(weights[chunk], -exponent)
        parts = np.empty(len(scaled), complex)  # so that one pass makes both sums
        parts.real = np.floor(scaled / grid) * grid  # multiples of the grid add up exactly
        parts.imag = scaled - parts.real
        parts[0] += carry
        carry = np.cumsum(parts, out=parts)[-1]
        sums[chunk] = parts.real + parts.imag
    return sums, len(weights) ** 2 * grid * EPSILON


def _chunks(length: int) -> list[slice]:
    return [slice(start, start + CHUNK) for start in range(0, length, CHUNK)]


def _exact_places(weights: Floats, level: Fraction, test_weights: Floats) -> NDArray[np.intp]:
    """The same rule in whole numbers, for the ties that floats cannot settle."""
    whole = whole_numbers(np.concatenate([weights, test_weights]))
    cumulative = list(accumulate(whole[: len(weights)]))
    needed = (ceil(level * (cumulative[-1] + weight)) for weight in whole[len(weights) :])
    return np.array([bisect_left(cumulative, mass) for mass in needed], np.intp)


def whole_numbers(weights: Floats) -> list[int]:
    """Integers in exactly the same proportions as the finite weights."""
    mantissas, exponents = np.frexp(weights)
    digits, shifts = np.ldexp(mantissas, 53).astype(np.int64), exponents - exponents.min()
    return [digit << shift for digit, shift in zip(digits.tolist(), shifts.tolist(), strict=True)]
