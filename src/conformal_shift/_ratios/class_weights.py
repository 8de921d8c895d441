"""Label shift on arrays (Podkopaev and Ramdas 2021): class weights, and a threshold per class."""

import warnings
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from conformal_shift._core.checks import Floats
from conformal_shift._core.threshold import conformal_threshold

Labels = NDArray[np.intp]  # positions among the classes
METHODS = ("bbse", "bbse-hard", "mle")
WORST_CONDITION = 1e10
EM_TOLERANCE, EM_ROUNDS = 1e-6, 10_000


def weighted_thresholds(scores: Floats, labels: Labels, alpha: float, w: Floats) -> Floats:
    """Equations 8 and 9: each candidate class takes the place of the test point."""
    if not w[labels].any():
        return np.full(len(w), np.inf)
    return conformal_threshold(scores, alpha, w[labels], w)


def conditional_thresholds(scores: Floats, labels: Labels, alpha: float, classes: int) -> Floats:
    """Equation 10: the unweighted rule within each class."""
    return np.array([conformal_threshold(scores[labels == y], alpha) for y in range(classes)])


def estimate_class_weights(
    method: str, source: Floats, labels: Labels, target: Floats, names: Sequence[Any]
) -> Floats:
    """w(y) = q(y) / p(y), from the probabilities of held-out source rows and of target rows."""
    shares = np.bincount(labels, minlength=len(names)) / len(labels)
    if absent := [name for name, share in zip(names, shares, strict=True) if share == 0]:
        raise ValueError(
            f"no labelled row has the class {absent[0]!r}, so its weight cannot be estimated: "
            "add rows of it, give known class_weights, or use label_conditional=True"
        )
    if method == "mle":
        return _maximum_likelihood(shares, target)
    if method == "bbse-hard":
        source, target = (np.eye(len(names))[p.argmax(axis=1)] for p in (source, target))
    w = _black_box(source, labels, target)
    if negative := [name for name, weight in zip(names, w, strict=True) if weight < 0]:
        warnings.warn(
            f"the estimated weight of {negative} is negative and is set to 0, so coverage may "
            "suffer if the target holds it: use more rows, 'mle', or label_conditional=True",
            stacklevel=3,
        )
    return np.maximum(w, 0)


def share_errors(source: Floats, labels: Labels, target: Floats, w: Floats) -> Floats:
    """The standard errors of the target's class shares under soft BBSE, by the delta method."""
    # Cross-fitted on features that say nothing, a model is steadily a little wrong, not informed.
    if np.linalg.eigvals(confusion := _confusion(source, labels)).real.min() <= 0:
        return np.full(len(w), np.inf)
    noise = np.cov(target.T) / len(target) + np.cov(source.T * w[labels]) / len(source)
    inverse = np.linalg.inv(confusion)
    shares = np.bincount(labels, minlength=len(w)) / len(labels)
    return shares * np.sqrt(np.abs(np.diag(inverse @ noise @ inverse.T)))


def _confusion(source: Floats, labels: Labels) -> Floats:
    confusion = np.zeros((source.shape[1],) * 2)
    np.add.at(confusion.T, labels, source / len(labels))
    return confusion


def _black_box(source: Floats, labels: Labels, target: Floats) -> Floats:
    """Solve C w = mu, with C the joint confusion matrix and mu the mean target prediction."""
    if np.linalg.cond(confusion := _confusion(source, labels)) > WORST_CONDITION:
        raise np.linalg.LinAlgError(  # a ValueError
            "the confusion matrix is singular: the model cannot tell some classes apart, or never "
            "predicts one. Use a better model, known class_weights, or label_conditional=True"
        )
    return np.linalg.solve(confusion, target.mean(axis=0))


def _maximum_likelihood(shares: Floats, target: Floats) -> Floats:
    """EM on the target's class shares q."""
    q = shares
    for _ in range(EM_ROUNDS):
        w = q / shares
        q, before = w * (target.T @ (1 / (target @ w))) / len(target), q
        if np.abs(q - before).max() < EM_TOLERANCE:
            return q / shares
    warnings.warn(
        f"maximum likelihood did not settle in {EM_ROUNDS} rounds: try 'bbse'", stacklevel=4
    )
    return q / shares
