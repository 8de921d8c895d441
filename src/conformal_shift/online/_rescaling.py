"""From scores without a bound to the unit interval that MVP needs, and back."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from conformal_shift._core.checks import as_numbers


def rescale(scores: ArrayLike) -> Any:
    """s / (1 + s), for a score or an array of them.

    Guarantee: the result lies in [0, 1] and, up to rounding, keeps the scores' order.

    Assumptions: scores are finite and not negative. Divide them by a typical size first: with 40
    buckets, all scores above 39 share the last one.

    Examples:
        >>> rescale([0, 1, 3])
        array([0.  , 0.5 , 0.75])
    """
    s = as_numbers(scores, "scores", finite=True)
    if (s < 0).any():
        raise ValueError("scores must not be negative")
    return s / (1 + s)


def unscale(thresholds: ArrayLike) -> Any:
    """q / (1 - q), the inverse of `rescale`. A threshold of 1 becomes infinite.

    Guarantee: up to rounding, s <= unscale(q) exactly when rescale(s) <= q.

    Assumptions: thresholds lie in [0, 1].

    Examples:
        >>> unscale([0.5, 0.75, 1])
        array([ 1.,  3., inf])
    """
    q = as_numbers(thresholds, "thresholds")
    if ((q < 0) | (q > 1)).any():
        raise ValueError("thresholds must lie in [0, 1]")
    with np.errstate(divide="ignore"):
        return q / (1 - q)
