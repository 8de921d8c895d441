"""Density ratios from unpenalised logistic regression."""

from collections.abc import Callable

import numpy as np
from sklearn import config_context
from sklearn.linear_model import LogisticRegression

from conformal_shift._core.checks import Floats
from conformal_shift.experiment._trial import Sample, Trial

LARGEST_LOG_ODDS = 700  # separable samples drive the odds past what a float holds


def logistic_weights(trial: Trial, sample: Sample) -> Floats:
    """The weights of the training rows, followed by the sample's."""
    source, target = trial.X[trial.train], trial.X[trial.rows(sample)]
    return logistic_ratio(source, target)(np.vstack([source, target]))


def logistic_ratio(X_source: Floats, X_target: Floats) -> Callable[[Floats], Floats]:
    """From rows to their fitted odds p / (1 - p) of being a target row."""
    stacked = np.vstack([X_source, X_target])
    centre, scale = stacked.mean(axis=0), stacked.std(axis=0)
    scale[scale == 0] = 1
    is_target = np.arange(len(stacked)) >= len(X_source)
    model = LogisticRegression(C=np.inf, solver="newton-cholesky", tol=1e-9)
    with config_context(assume_finite=True, skip_parameter_validation=True):
        model.fit((stacked - centre) / scale, is_target)  # scaling changes no fitted probability

    def odds(X: Floats) -> Floats:
        log_odds = (X - centre) / scale @ model.coef_[0] + model.intercept_[0]
        return np.exp(np.clip(log_odds, -LARGEST_LOG_ODDS, LARGEST_LOG_ODDS))

    return odds
