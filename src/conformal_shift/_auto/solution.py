"""Fit, weight and calibrate: all that `predict` computes."""

import warnings
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from conformal_shift._auto import weighting
from conformal_shift._auto.answers import Answers, answer, scores_of
from conformal_shift._auto.features import Matrix, matrix
from conformal_shift._auto.models import Learner
from conformal_shift._auto.options import Options
from conformal_shift._auto.problem import Problem
from conformal_shift._auto.split import Split, draw_split
from conformal_shift._auto.support import Breach, breaches
from conformal_shift._core.checks import Floats
from conformal_shift._tables.table import Mask

Progress = Callable[[str], None]


@dataclass(frozen=True)
class Solution:
    split: Split
    model: str
    ratio: str
    weights: Floats  # of all rows
    class_weights: Floats  # empty, unless under label shift
    breaches: list[Breach]
    outside: Mask  # the target rows that any breach holds
    weighted: Answers
    unweighted: Answers

    @property
    def columns(self) -> dict[str, NDArray]:
        """Those that the output table adds."""
        return self.weighted.columns | {"weight": self.weights[self.split.target]}

    @property
    def counting_weights(self) -> Floats:
        """What each labelled row counts for in the thresholds: nothing, unless it calibrates."""
        weights = self.weights[: self.split.target[0]].copy()
        weights[self.split.training] = 0
        return weights


def solve(problem: Problem, options: Options, progress: Progress = lambda step: None) -> Solution:
    # A model that stops early costs length, not coverage; the verdict reports a trivial PAC set.
    with warnings.catch_warnings(action="ignore", category=UserWarning):
        return _solve(problem, options, progress)


def _solve(problem: Problem, options: Options, progress: Progress) -> Solution:
    (n, m), response = problem.sizes, problem.response
    found = [breach for feature in problem.features for breach in breaches(feature, options.alpha)]
    outside = np.logical_or.reduce([np.zeros(m, bool), *(breach.rows for breach in found)])
    refused = outside & (problem.known_weights is None)  # known weights say what they are worth
    split = draw_split(n, refused, options)
    X = matrix(problem.features, n + m)
    categorical = np.array([feature.kind == "category" for feature in problem.features])

    progress("fitting the model")
    model, predicted = _predictions(problem, X, categorical, split, options)
    scores = scores_of(predicted[split.calibration], response.labelled[split.calibration])

    progress("estimating the shift")
    if options.shift == "label":
        done = weighting.under_label_shift(scores, predicted, response, split, options.alpha)
    else:
        ratio = weighting.covariate_ratio(problem, X, categorical, split, options)
        ratio.weights[n:][refused] = np.inf
        done = weighting.under_covariate_shift(scores, ratio, split, options)
    done.thresholds[refused] = done.ratio.weights[n:][refused] = np.inf

    plain = np.full((m, 1), weighting.unweighted_threshold(scores, options))
    weighted, unweighted = (answer(predicted[n:], q, response) for q in (done.thresholds, plain))
    weights = done.ratio.name, done.ratio.weights, done.class_weights
    return Solution(split, model, *weights, found, outside, weighted, unweighted)


def _predictions(
    problem: Problem, X: Matrix, categorical: Mask, split: Split, options: Options
) -> tuple[str, Floats]:
    """The model's name, and predictions for all rows; NaN for those it was fitted on."""
    if problem.own_predictions is not None:
        return "own", problem.own_predictions
    response = problem.response
    learner = Learner(X, response.labelled, categorical, len(response.classes), options.seed)
    name = learner.choose(split.training) if options.model == "auto" else options.model
    rows = np.concatenate([split.calibration, split.target])
    found = learner.predict(name, split.training, rows)
    predicted = np.full((len(X), *found.shape[1:]), np.nan)
    predicted[rows] = found
    return name, predicted
