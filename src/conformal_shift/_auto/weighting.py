"""From calibration scores to each target row's threshold, under each kind of shift."""

import warnings
from dataclasses import dataclass, field

import numpy as np

from conformal_shift._auto.features import Matrix
from conformal_shift._auto.options import Options
from conformal_shift._auto.problem import Problem, Response
from conformal_shift._auto.ratios import FEWEST_ROWS, Ratio, estimate_ratio
from conformal_shift._auto.split import Split
from conformal_shift._core.checks import Floats
from conformal_shift._core.pac_threshold import pac_threshold
from conformal_shift._core.threshold import conformal_threshold
from conformal_shift._ratios.class_weights import (
    conditional_thresholds,
    estimate_class_weights,
    weighted_thresholds,
)
from conformal_shift._tables.table import Mask


@dataclass(frozen=True)
class Calibration:
    ratio: Ratio
    thresholds: Floats  # a row for each target row; one column, or one for each class
    class_weights: Floats = field(default_factory=lambda: np.empty(0))


def covariate_ratio(
    problem: Problem, X: Matrix, categorical: Mask, split: Split, options: Options
) -> Ratio:
    if problem.known_weights is not None:
        if not problem.known_weights[split.calibration].any():
            raise ValueError(f"the weights in {options.weights!r} are 0 in every calibration row")
        return Ratio("known", problem.known_weights.copy())
    if options.ratio == "none":
        return Ratio("none", np.ones(len(X)))
    if min(len(split.ratio_labelled), len(split.ratio_target)) < FEWEST_ROWS:
        return Ratio("too few", np.ones(len(X)))
    samples = split.ratio_labelled, split.ratio_target
    return estimate_ratio(options.ratio, X, categorical, *samples, options.seed)


def under_covariate_shift(
    scores: Floats, ratio: Ratio, split: Split, options: Options
) -> Calibration:
    w = ratio.weights
    if options.delta is None:
        q = conformal_threshold(scores, options.alpha, w[split.calibration], w[split.target])
    else:
        q = np.full(len(split.target), _pac(scores, ratio, split, options))
    return Calibration(ratio, q[:, None])


def unweighted_threshold(scores: Floats, options: Options) -> float:
    if options.delta is None:
        return conformal_threshold(scores, options.alpha)
    return pac_threshold(scores, options.alpha, options.delta)


def _pac(scores: Floats, ratio: Ratio, split: Split, options: Options) -> float:
    assert options.delta is not None
    if ratio.name == "none":
        return unweighted_threshold(scores, options)
    if ratio.name == "too few":
        return np.inf
    w, known = ratio.weights, ratio.name == "known"
    return pac_threshold(
        scores,
        options.alpha,
        options.delta,
        "ps-r" if known else "ps-w",
        weights=w[split.calibration],
        max_weight=w.max(),
        target_weights=w[split.counted_target],
        training_weights=w[split.training],
        random_state=options.seed,
    )


def under_label_shift(
    scores: Floats, probabilities: Floats, response: Response, split: Split, alpha: float
) -> Calibration:
    """Weights by class where they can be estimated. Otherwise each class is calibrated alone."""
    labels = response.labelled.astype(np.intp)
    calibrating = labels[split.calibration]
    w = _class_weights(probabilities, response, split)
    if w is None:
        ratio = Ratio("by class", np.ones(len(probabilities)))
        q = conditional_thresholds(scores, calibrating, alpha, len(response.classes))
        return Calibration(ratio, np.tile(q, (len(split.target), 1)))
    # A target row's class is unknown, so its weight is the mean over its likely classes.
    ratio = Ratio("label", np.concatenate([w[labels], probabilities[split.target] @ w]))
    q = weighted_thresholds(scores, calibrating, alpha, w)
    return Calibration(ratio, np.tile(q, (len(split.target), 1)), w)


def _class_weights(probabilities: Floats, response: Response, split: Split) -> Floats | None:
    if len(split.ratio_target) < FEWEST_ROWS:
        return None
    source, target = probabilities[split.calibration], probabilities[split.ratio_target]
    labels = response.labelled[split.calibration].astype(np.intp)
    try:
        with warnings.catch_warnings(action="error", category=UserWarning):
            return estimate_class_weights("bbse", source, labels, target, response.classes)
    except (ValueError, UserWarning):  # a class is absent, or a weight is negative or undetermined
        return None
