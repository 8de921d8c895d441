"""Checks on arguments. Every error names the argument at fault."""

from contextlib import suppress
from fractions import Fraction
from functools import lru_cache
from math import ceil
from numbers import Integral
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.float64]


def as_level(level: Any, name: str = "alpha") -> Fraction:
    """A level strictly between 0 and 1, as the decimal that was typed: 0.1 is exactly 1/10."""
    exact = _fraction(str(level))
    if exact is None or isinstance(level, str):
        raise ValueError(f"{name} must be a number strictly between 0 and 1, not {level!r}")
    return exact


@lru_cache
def _fraction(text: str) -> Fraction | None:
    with suppress(ValueError):
        return exact if 0 < (exact := Fraction(text)) < 1 else None
    return None


def as_count(count: Any, name: str, least: int = 1) -> int:
    if isinstance(count, bool) or not isinstance(count, Integral) or int(count) < least:
        raise ValueError(f"{name} must be a whole number of at least {least}, not {count!r}")
    return int(count)


def check_choice(choice: Any, name: str, choices: list[str]) -> None:
    if choice not in choices:
        raise ValueError(f"{name} must be one of {', '.join(choices)}, not {choice!r}")


def as_numbers(values: ArrayLike, name: str, *, finite: bool = False) -> Floats:
    """An array of any shape without NaN."""
    try:
        numbers = np.asarray(values, dtype=np.float64)
    except (TypeError, ValueError) as error:
        raise ValueError(f"{name} must hold numbers: {error}") from None
    if not (np.isfinite(numbers) if finite else numbers == numbers).all():
        raise ValueError(f"{name} must not hold NaN{' or infinity' if finite else ''}")
    return numbers


def as_vector(
    values: ArrayLike, name: str, length: int | None = None, *, finite: bool = False
) -> Floats:
    """One number a row. A single column counts as a vector, so it can never broadcast."""
    vector = as_numbers(values, name, finite=finite)
    if vector.ndim == 2 and vector.shape[1] == 1:
        vector = vector[:, 0]
    if vector.ndim != 1:
        raise ValueError(f"{name} must be one-dimensional, not of shape {vector.shape}")
    if length is not None and len(vector) != length:
        raise ValueError(f"{name} has {len(vector)} values for {length} rows")
    return vector


def as_test_weights(weights: ArrayLike, name: str = "test_weights") -> Floats:
    """Weights of any shape that may be infinite, or all zero."""
    numbers = as_numbers(weights, name)
    if (numbers < 0).any():
        raise ValueError(f"{name} must not be negative")
    return numbers


def as_weights(weights: ArrayLike, name: str = "weights", length: int | None = None) -> Floats:
    """Calibration weights: finite, not negative, and not all zero."""
    vector = as_vector(weights, name, length, finite=True)
    if len(vector) and vector.min() < 0:
        raise ValueError(f"{name} must not be negative")
    if len(vector) and vector.max() == 0:
        raise ValueError(f"{name} must not all be zero")
    return vector


def check_enough(labelled: int, share: float, alpha: float) -> None:
    """`share` of the rows are not available for calibration."""
    needed = max(ceil((ceil(1 / as_level(alpha)) - 1) / (1 - share)), 4)
    if labelled < needed:
        raise ValueError(
            f"too few labelled rows for alpha {alpha:g}: there are {labelled:,}, and a finite "
            f"interval needs {needed:,}. Add rows, or raise alpha"
        )
