"""Density ratios from class probabilities, and what they leave of a sample."""

import numpy as np

from conformal_shift._core.checks import Floats


def odds(probabilities: Floats) -> Floats:
    """p / (1 - p): the density ratio up to a constant, if p is the chance of being a target row."""
    with np.errstate(divide="ignore"):
        return probabilities / (1 - probabilities)


def effective_sample_size(weights: Floats) -> float:
    """(sum w)^2 / sum w^2."""
    scaled = weights / weights.max()
    return float(scaled.sum() ** 2 / (scaled**2).sum())
