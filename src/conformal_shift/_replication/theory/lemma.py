"""The quantile lemma, for uniform scores and for scores that take only a few values."""

from collections.abc import Iterator
from fractions import Fraction
from functools import cache
from itertools import product
from math import ceil
from typing import Any

import numpy as np
from scipy.special import bdtrc

from conformal_shift._core.threshold import conformal_threshold
from conformal_shift.experiment._streams import Streams

VALUES = 20  # tied scores are uniform on 1/20, 2/20, ..., 1
CASES = list(product(("continuous", "tied"), (0.1, 0.25), (10, 19, 25, 50)))


def trial(streams: Streams) -> Iterator[dict[str, Any]]:
    rng = streams("scores")
    for arm, alpha, n in CASES:
        scores = rng.integers(1, VALUES + 1, n) / VALUES if arm == "tied" else rng.random(n)
        coverage = conformal_threshold(scores, alpha)  # for both laws, P(V <= q) = q
        yield {
            "arm": arm,
            "alpha": alpha,
            "n": n,
            "coverage": coverage,
            "exact_mean": exact_mean(arm, alpha, n),
            "exact_cdf": float(exact_cdf(coverage, alpha, n)),
        }


@cache
def rank(alpha: float, n: int) -> int:
    return ceil((1 - Fraction(str(alpha))) * (n + 1))


def exact_cdf(coverage: Any, alpha: float, n: int) -> Any:
    """The k-th smallest score is at most u when at least k of the n scores are."""
    return bdtrc(rank(alpha, n) - 1, n, coverage)


@cache
def exact_mean(arm: str, alpha: float, n: int) -> float:
    if arm == "continuous":
        return rank(alpha, n) / (n + 1)
    return float(1 - exact_cdf(np.arange(VALUES) / VALUES, alpha, n).mean())
