"""The density ratio from the classifier that best tells target rows from labelled rows."""

from collections.abc import Callable
from typing import Any

import numpy as np
from scipy.special import ndtri
from sklearn.ensemble import HistGradientBoostingClassifier, RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, QuantileTransformer

from conformal_shift._core.checks import Floats
from conformal_shift._ratios.density import ClassifierRatio
from conformal_shift._ratios.encoding import Matrix, encoder, with_low_gaps
from conformal_shift._tables.table import Mask

FOLDS = 5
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


def estimate(
    choice: str, labelled: Matrix, target: Matrix, categorical: Mask, seed: int
) -> tuple[str, ClassifierRatio | None]:
    """The ratio and its name; None for equal weights. No model weights a row that it saw."""
    rng, sampled = np.random.default_rng(seed), max(len(labelled), len(target)) > MOST_ROWS
    samples = [X[np.sort(rng.permutation(len(X))[:MOST_ROWS])] for X in (labelled, target)]
    fits = {
        name: ClassifierRatio(CLASSIFIERS[name](categorical), FOLDS, CLIP, seed).fit(*samples)
        for name in (TRIED if choice == "auto" else [choice])
    }
    losses = {name: _log_loss(*map(ratio.weights, samples)) for name, ratio in fits.items()}
    best = min(losses, key=losses.__getitem__)
    if choice == "auto" and losses[best] >= _log_loss(*(np.ones(len(X)) for X in samples)):
        return "equal", None
    if sampled:  # one fold's model is enough for the many other rows
        del fits[best].classifiers_[:-1]
    return best, fits[best]


def _log_loss(labelled: Floats, target: Floats) -> float:
    prior = len(target) / len(labelled)
    return float(np.log1p(np.concatenate([labelled * prior, 1 / (target * prior)])).mean())
