"""Online ridge regression with penalty 1 and no intercept."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.linalg.blas import dsymm, dsyrk
from scipy.linalg.lapack import dpotrf, dtrtri

from conformal_shift._core.checks import Floats

BLOCK = 50


class Block(NamedTuple):
    """Each of its rows moves the coefficients by its gain times its surprise."""

    gains: Floats
    surprises: Floats
    residuals: Floats  # before the row is learned


def ridge_path(X: Floats, y: Floats, steps: NDArray[np.intp]) -> Floats:
    """The coefficients fitted to the first t rows, for each t among the ordered `steps`."""
    found, theta = np.zeros((len(steps), X.shape[1])), np.zeros(X.shape[1])
    for number, block in enumerate(_blocks(X, y)):
        inside = slice(*steps.searchsorted([number * BLOCK + 1, (number + 1) * BLOCK + 1]))
        learned = np.arange(len(block.gains)) < steps[inside, None] - number * BLOCK
        found[inside] = theta + learned * block.surprises @ block.gains
        theta = theta + block.surprises @ block.gains
    return found


def ridge_residuals(X: Floats, y: Floats) -> Floats:
    """Each row is predicted before it is learned."""
    return np.concatenate([block.residuals for block in _blocks(X, y)])


def _blocks(X: Floats, y: Floats) -> Iterator[Block]:
    """Recursive least squares, a block at a time.

    Whitening a block's residuals by a triangular factor makes each depend on earlier rows only, so
    every row's step comes at once. Only the upper half of the inverse is kept.
    """
    theta, inverse = np.zeros(X.shape[1]), np.eye(X.shape[1], order="F")
    for start in range(0, len(y), BLOCK):
        x, outcomes = X[start : start + BLOCK], y[start : start + BLOCK]
        spread = dsymm(1, inverse, x.T)
        factor = dpotrf(np.eye(len(x)) + x @ spread, lower=True)[0]
        whiten = dtrtri(factor, lower=True)[0]
        gains, surprises = (whiten @ spread.T).T, whiten @ (outcomes - x @ theta)
        yield Block(gains.T, surprises, factor.diagonal() * surprises)
        theta += gains @ surprises
        inverse = dsyrk(-1, gains, beta=1, c=inverse, overwrite_c=True)
