"""Scores for classification, one for each row and candidate class, and the sets they give."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from conformal_shift._core.checks import Floats


def mass_above(probabilities: Floats) -> Floats:
    """rho(x, y): the total probability of the classes strictly more likely than y."""
    order = np.argsort(-probabilities, axis=1)
    descending = np.take_along_axis(probabilities, order, axis=1)
    before = np.zeros_like(descending)
    before[:, 1:] = np.cumsum(descending[:, :-1], axis=1)
    before[:, 1:][descending[:, 1:] == descending[:, :-1]] = 0  # ties take the first one's mass
    rho = np.empty_like(before)
    np.put_along_axis(rho, order, np.maximum.accumulate(before, axis=1), axis=1)
    return rho


def adaptive_scores(probabilities: Floats, u: Floats) -> Floats:
    """r(x, y, u) = rho(x, y) + u pi_y(x), with one u for all of a row's classes."""
    return mass_above(probabilities) + u[:, None] * probabilities


def of_true_class(table: NDArray[Any], labels: NDArray[np.intp]) -> NDArray[Any]:
    return table[np.arange(len(labels)), labels]


def with_top_class(sets: NDArray[np.bool_], probabilities: Floats) -> NDArray[np.bool_]:
    return sets | (np.arange(sets.shape[1]) == probabilities.argmax(axis=1)[:, None])
