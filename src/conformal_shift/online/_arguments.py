"""Checks on the online methods' arguments. Every error names the argument at fault."""

from fractions import Fraction
from math import inf, isfinite, lcm, nan
from numbers import Real
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike

from conformal_shift._core.checks import Floats, as_count, as_vector

Quantile = Literal["conformal", "interpolated"]
_NUMBER = (float, Real)  # the first is far quicker to check


def as_score(score: Any, name: str = "score") -> float:
    # An infinite score would escape the empty set or the whole line, on which the bound rests.
    if not (isinstance(score, _NUMBER) and isfinite(score)):
        raise ValueError(f"{name} must be a finite number, not {score!r}")
    return float(score)


def as_scores(scores: ArrayLike) -> Floats:
    """A writable, contiguous copy, so that a kernel is compiled for one kind of array."""
    return np.array(as_vector(scores, "scores", finite=True))


def as_number(value: Any, name: str, most: float = inf) -> float:
    """A finite number from 0 to `most`, as the decimal that was typed."""
    number = float(decimal(value)) if _is_number(value) else nan
    if not 0 <= number <= most:
        span = "of at least 0" if most == inf else f"from 0 to {most}"
        raise ValueError(f"{name} must be a finite number {span}, not {value!r}")
    return number


def _is_number(value: Any) -> bool:
    return isinstance(value, Real) and not isinstance(value, bool) and isfinite(value)


def as_seed(seed: Any, random_state: Any) -> int:
    """`random_state` is scikit-learn's name for the seed, and takes its place if given."""
    if isinstance(random_state, np.random.RandomState):
        return int(random_state.randint(2**31))
    if random_state is None:
        return as_count(seed, "seed", least=0)
    return as_count(random_state, "random_state", least=0)


def as_quantile(quantile: Quantile) -> Quantile:
    if quantile not in ("conformal", "interpolated"):
        raise ValueError(f"quantile must be 'conformal' or 'interpolated', not {quantile!r}")
    return quantile


def decimal(number: Any) -> Fraction:
    return Fraction(str(number))


def common_scale(alpha: float, initial_alpha: float, *gammas: float) -> int:
    """A number of units to 1 in which the first level, and every step from it, is whole."""
    steps = (decimal(gamma).denominator * decimal(alpha).denominator for gamma in gammas)
    return lcm(decimal(initial_alpha).denominator, *steps)
