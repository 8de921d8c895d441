"""Density ratios from the out-of-bag forest, clipped as in Tibshirani et al. (2019)."""

import numpy as np

from conformal_shift._core.checks import Floats
from conformal_shift._core.forest import out_of_bag_probabilities
from conformal_shift._core.weights import odds
from conformal_shift.experiment._trial import Sample, Trial

CLIP = 0.01


def forest_weights(trial: Trial, sample: Sample, trees: int) -> Floats:
    """The weights of the training rows, followed by the sample's."""
    source, target = trial.X[trial.train], trial.X[trial.rows(sample)]
    return forest_odds(source, target, trial.streams.integer(f"forest {sample}"), trees)


def forest_odds(
    X_source: Floats, X_target: Floats, seed: int, trees: int = 500, min_leaf: int = 1
) -> Floats:
    """Of the source rows followed by the target rows. Copies of a row get a vote each."""
    stacked = np.vstack([X_source, X_target])
    is_target = np.arange(len(stacked)) >= len(X_source)
    p = out_of_bag_probabilities(stacked, is_target, seed, trees, min_leaf)
    return odds(np.clip(p, CLIP, 1 - CLIP))
