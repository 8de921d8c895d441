"""Density ratios from unpenalised logistic regression."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from conformal_shift._core.checks import Floats
from conformal_shift.experiment._least_squares import with_intercept
from conformal_shift.experiment._trial import Sample, Trial

LARGEST_LOG_ODDS = 700  # separable samples drive the odds past what a float holds
MOST_STEPS, TOLERANCE = 100, 1e-9


def logistic_weights(trial: Trial, sample: Sample) -> Floats:
    """The weights of the training rows, followed by the sample's."""
    source, target = trial.X[trial.train], trial.X[trial.rows(sample)]
    return logistic_ratio(source, target)(np.vstack([source, target]))


def logistic_ratio(X_source: Floats, X_target: Floats) -> Callable[[Floats], Floats]:
    """From rows to their fitted odds p / (1 - p) of being a target row."""
    stacked = np.asfortranarray(np.vstack([X_source, X_target]))  # whole columns add up faster
    centre, scale = stacked.mean(axis=0), stacked.std(axis=0)
    scale[scale == 0] = 1  # scaling changes no fitted probability
    is_target = np.arange(len(stacked)) >= len(X_source)
    b = newton(with_intercept((stacked - centre) / scale), is_target)
    return lambda X: _odds(b[0] + (X - centre) @ (b[1:] / scale))


def newton(X: Floats, y: NDArray[np.bool_]) -> Floats:
    """The most likely coefficients. scikit-learn finds the same, and its checks take far longer."""
    b, (p, loss) = np.zeros(X.shape[1]), _chances_and_loss(np.zeros(len(y)), y)
    for _ in range(MOST_STEPS):
        if np.abs(gradient := (p - y) @ X).max() <= TOLERANCE * len(y):
            break
        step = np.linalg.lstsq(X.T * (p * (1 - p)) @ X, gradient)[0]  # columns may be collinear
        while (tried := _chances_and_loss(X @ (b - step), y))[1] > loss * (1 + TOLERANCE):
            step /= 2
        b, (p, loss) = b - step, tried
    return b


def _chances_and_loss(log_odds: Floats, y: NDArray[np.bool_]) -> tuple[Floats, float]:
    total = 1 + (odds := _odds(log_odds))
    return odds / total, -np.log(np.where(y, odds, 1) / total).sum()


def _odds(log_odds: Floats) -> Floats:
    return np.exp(log_odds.clip(-LARGEST_LOG_ODDS, LARGEST_LOG_ODDS))
