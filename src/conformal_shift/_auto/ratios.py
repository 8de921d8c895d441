"""Weights for all rows, from the classifier that best tells target rows from labelled rows."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import ndtri
from sklearn.ensemble import HistGradientBoostingClassifier, RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, QuantileTransformer

from conformal_shift._auto.features import Matrix
from conformal_shift._auto.preprocessing import encoder, with_low_gaps
from conformal_shift._auto.sampling import at_most, in_batches
from conformal_shift._core.checks import Floats
from conformal_shift._core.rows import fingerprints
from conformal_shift._ratios.density import ClassifierRatio
from conformal_shift._tables.table import Mask, Rows

FOLDS = 5
FEWEST_ROWS = 20  # of each table, to estimate a ratio from
MOST_ROWS = 50_000
CLIP = 1e-9  # only so that no labelled row's weight is 0 or infinite


def _normal_scores(ranks: Floats) -> Floats:
    return ndtri(np.clip(ranks, 0.002, 0.998))


def _with_squares(ranks: Floats) -> Floats:
    scores = _normal_scores(ranks)
    return np.hstack([scores, scores**2 / 2])


def _logistic(categorical: Mask, terms: Callable[[Floats], Floats]) -> Any:
    """On ranks, so that it does not matter whether a column is logged, or has outliers."""
    ranks = QuantileTransformer(n_quantiles=30, subsample=None)
    return make_pipeline(
        encoder(categorical, ranks, FunctionTransformer(terms)), LogisticRegression(max_iter=300)
    )


def _boosting(categorical: Mask) -> Any:
    trees = HistGradientBoostingClassifier(
        max_iter=200,
        max_leaf_nodes=8,
        l2_regularization=1.0,
        early_stopping=True,
        validation_fraction=0.2,
        categorical_features=categorical,
    )
    return with_low_gaps(trees)


def _forest(categorical: Mask) -> Any:
    """Large leaves, so that its votes estimate a probability."""
    trees = RandomForestClassifier(min_samples_leaf=25, max_features=0.5, max_samples=0.5)
    return make_pipeline(encoder(categorical), trees)


CLASSIFIERS: dict[str, Callable[[Mask], Any]] = {
    "logistic": lambda categorical: _logistic(categorical, _normal_scores),
    "quadratic": lambda categorical: _logistic(categorical, _with_squares),
    "boosting": _boosting,
    "forest": _forest,
}
TRIED = ("logistic", "quadratic", "boosting")  # the forest is too slow to try every time


@dataclass(frozen=True)
class Ratio:
    name: str
    weights: Floats  # of every row


def estimate_ratio(
    choice: str, X: Matrix, categorical: Mask, labelled: Rows, target: Rows, seed: int
) -> Ratio:
    """Learn from the rows `labelled` and `target`. No row is weighted by a model that saw it."""
    rng = np.random.default_rng(seed)
    labelled, target = at_most(MOST_ROWS, labelled, rng), at_most(MOST_ROWS, target, rng)
    rows = np.concatenate([labelled, target])
    is_target = np.arange(len(rows)) >= len(labelled)
    folds = _folds(X[rows], is_target, rng)
    fits = {
        name: _cross_fit(CLASSIFIERS[name](categorical), X[rows], is_target, folds, seed)
        for name in (TRIED if choice == "auto" else [choice])
    }
    losses = {name: _log_loss(held_out, is_target) for name, (held_out, _) in fits.items()}
    best = min(losses, key=losses.__getitem__)
    if choice == "auto" and losses[best] >= _log_loss(np.ones(len(rows)), is_target):
        return Ratio("equal", np.ones(len(X)))
    weights, rest = np.empty(len(X)), np.delete(np.arange(len(X)), rows)
    weights[rows], ratio = fits[best]
    if len(rest):
        weights[rest] = in_batches(ratio.weights, X, rest)
    return Ratio(best, weights)


def _folds(X: Matrix, is_target: Mask, rng: np.random.Generator) -> Rows:
    """Copies of a rare row share a fold, or they would vouch for each other as a shift."""
    values = fingerprints(X)
    folds = np.empty(len(X), np.intp)
    for side in (is_target, ~is_target):
        groups, _ = pd.factorize(values[side])
        shared = pd.Index(values[side]).isin(values[~side])
        common = shared | (np.bincount(groups)[groups] > len(groups) / 10)
        groups, distinct = pd.factorize(np.where(common, -1 - np.arange(len(groups)), groups))
        folds[side] = rng.permutation(len(distinct))[groups] % FOLDS
    return folds


def _cross_fit(
    classifier: Any, X: Matrix, is_target: Mask, folds: Rows, seed: int
) -> tuple[Floats, ClassifierRatio]:
    """Held-out weights, and the last fold's ratio to weight other rows with."""
    held_out = np.empty(len(X))
    for fold in range(FOLDS):
        seen = folds != fold
        ratio = ClassifierRatio(classifier, clip=CLIP, random_state=seed)
        ratio.fit(X[seen & ~is_target], X[seen & is_target])
        held_out[~seen] = ratio.weights(X[~seen])
    return held_out, ratio


def _log_loss(weights: Floats, is_target: Mask) -> float:
    odds = weights * is_target.sum() / (~is_target).sum()
    return float(np.log1p(np.where(is_target, 1 / odds, odds)).mean())
