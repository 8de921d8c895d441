"""Online ridge regression with penalty 1 and no intercept."""

import numpy as np
from scipy.linalg import cholesky
from scipy.linalg.lapack import dtrtri

from conformal_shift._core.checks import Floats

BLOCK = 64


def ridge_path(X: Floats, y: Floats) -> Floats:
    """Row t holds the coefficients fitted to the first t rows, for t from 0 to n.

    This is recursive least squares, a block at a time: whitening a block's residuals by a
    triangular factor makes each depend on earlier rows only, so every row's step comes at once.
    """
    path, inverse = np.zeros((len(y) + 1, X.shape[1])), np.eye(X.shape[1])
    for start in range(0, len(y), BLOCK):
        rows, theta = slice(start, start + BLOCK), path[start]
        spread = X[rows] @ inverse
        covariance = np.eye(len(spread)) + spread @ X[rows].T
        whiten = dtrtri(cholesky(covariance, lower=True), lower=True)[0]
        gains, surprises = whiten @ spread, whiten @ (y[rows] - X[rows] @ theta)
        path[1:][rows] = theta + np.cumsum(gains * surprises[:, None], axis=0)
        inverse -= gains.T @ gains
    return path
