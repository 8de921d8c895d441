"""General weighted exchangeability (Tibshirani et al. 2019, Theorem 2), exact for small N."""

from fractions import Fraction
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from conformal_shift._core.checks import Floats, as_level, as_numbers, as_test_weights
from conformal_shift._core.threshold import conformal_threshold

MOST_POINTS = 20  # time and memory double with each point
# Computed probabilities carry rounding. Masses this close to the level count as reaching it.
TIE = Fraction(1, 10**12)


def exchangeable_probabilities(weights: ArrayLike) -> Floats:
    """The chance p_i that point i is the test point, given the unordered N points.

    `weights[j, i]` is w_j(z_i), slot j's weight function at point i. The last slot is the test
    point's. Scaling a row or a column changes nothing. N is at most 20.

    Guarantee: the paper's sum over all N! permutations, up to rounding.

    Assumptions: the joint density is the product of the w_j(z_j) and a symmetric function.

    Examples:
        >>> z = np.arange(1, 6)
        >>> (2279 * exchangeable_probabilities([z**0, z**0, z, z, z**2])).round(9).tolist()
        [71.0, 236.0, 441.0, 656.0, 875.0]
    """
    log_weights = logs(weights, "weights")
    N = len(log_weights) if log_weights.ndim else 0
    if log_weights.shape != (N, N) or not 1 <= N <= MOST_POINTS:
        raise ValueError(
            f"weights must be an N by N matrix with N from 1 to {MOST_POINTS}, not of shape "
            f"{log_weights.shape}; for more points in a few groups, use group_threshold"
        )
    all_but_one = (2**N - 1) ^ (1 << np.arange(N))
    return normalised(log_weights[-1] + _log_permanents(log_weights)[all_but_one])


def exchangeable_threshold(scores: ArrayLike, alpha: float, weights: ArrayLike) -> float:
    """The 1 - alpha quantile of mass p_i on each of the N - 1 scores and p_N on infinity.

    Guarantee: the test score is at most the threshold with probability at least 1 - alpha.

    Assumptions: those of `exchangeable_probabilities`, with the test point last; and the score
    treats all points alike, whichever slot they came from.

    Examples:
        >>> exchangeable_threshold(range(1, 10), 0.1, np.ones((10, 10)))
        9.0
    """
    return quantile_with_infinity(scores, alpha, exchangeable_probabilities(weights))


def exchangeable_set(scores: ArrayLike, alpha: float, weights: ArrayLike) -> NDArray[np.bool_]:
    """Which candidate responses belong to the prediction set.

    `scores[c]` holds the N scores when the test point, last, has candidate c. `weights` is one
    N by N matrix or, if the weights depend on the response, one for each candidate.

    Guarantee and assumptions: as for `exchangeable_threshold`.

    Examples:
        >>> exchangeable_set([[1, 2, 3, 2.5], [1, 2, 3, 3.5]], 0.25, np.ones((4, 4)))
        array([ True, False])
    """
    scores, weights = as_numbers(scores, "scores"), as_numbers(weights, "weights")
    if scores.ndim != 2 or (weights.ndim == 3 and len(weights) != len(scores)):
        raise ValueError("scores needs a row for each candidate, and weights one matrix or as many")
    if weights.ndim == 3:
        chances = [exchangeable_probabilities(matrix) for matrix in weights]
    else:
        chances = [exchangeable_probabilities(weights)] * len(scores)
    pairs = zip(scores, chances, strict=True)
    return np.array([V[-1] <= quantile_with_infinity(V[:-1], alpha, p) for V, p in pairs], bool)


def _log_permanents(log_weights: Floats) -> Floats:
    """For each set S of points, as a bit mask: the log permanent of the first |S| slots on S."""
    subsets = np.arange(2 ** len(log_weights))
    sizes, table = np.bitwise_count(subsets), np.where(subsets == 0, 0.0, -np.inf)
    for slot, row in enumerate(log_weights[:-1]):
        filled = subsets[sizes == slot]
        for point, log_weight in enumerate(row):
            without = filled[filled >> point & 1 == 0]
            grown = without | 1 << point
            table[grown] = np.logaddexp(table[grown], table[without] + log_weight)
    return table


def logs(weights: ArrayLike, name: str) -> Floats:
    with np.errstate(divide="ignore"):
        return np.log(as_test_weights(as_numbers(weights, name, finite=True), name))


def normalised(log_masses: Floats) -> Floats:
    if log_masses.max() == -np.inf:
        raise ValueError("the weights give every arrangement of these points probability 0")
    masses = np.exp(log_masses - log_masses.max())
    return masses / masses.sum()


def quantile_with_infinity(scores: ArrayLike, alpha: Any, p: Floats) -> float:
    level = 1 - (1 - as_level(alpha)) * (1 - TIE)
    if np.size(scores) != len(p) - 1:
        raise ValueError(f"scores has {np.size(scores)} values for {len(p) - 1} calibration points")
    return float(conformal_threshold(scores, level, p[:-1], p[-1])) if p[:-1].any() else np.inf
