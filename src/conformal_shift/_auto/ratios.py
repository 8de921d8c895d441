"""The density ratio from the classifier that best tells target rows from labelled rows."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
from scipy.special import ndtri
from sklearn.ensemble import HistGradientBoostingClassifier, RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, QuantileTransformer

from conformal_shift._auto.models import in_batches, in_threads
from conformal_shift._core.checks import Floats
from conformal_shift._ratios.density import ClassifierRatio
from conformal_shift._ratios.encoding import MOST_LEVELS, Matrix, encoder, with_low_gaps
from conformal_shift._tables.table import Mask, Rows
from conformal_shift._trust.evidence import Finding
from conformal_shift._trust.verdict import FEWEST_ROWS, by_share
from conformal_shift._trust.wording import percent

FOLDS = 5
MOST_BOOSTED_COLUMNS = 100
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
        encoder(categorical, ranks, FunctionTransformer(terms)),
        LogisticRegression(C=0.1, max_iter=300),
    )


def _boosting(categorical: Mask) -> Any:
    trees = HistGradientBoostingClassifier(
        max_iter=60,
        learning_rate=0.2,
        max_bins=MOST_LEVELS + 1,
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
TRIED = ("boosting", "logistic", "quadratic")  # the forest is too slow to try every time


class Weighting:
    """Equal weights, until `estimate` finds better. No model weights a row that it saw."""

    def __init__(self, name: str, kept: Mask) -> None:
        self.name, self.kept, self.ratio = name, kept, None
        self.cap, self.test_cap, self.total, self.capped = np.inf, np.inf, np.inf, 0

    def estimate(
        self,
        choice: str,
        source: Matrix,
        target: Matrix,
        groups: Rows,
        categorical: Mask,
        seed: int,
    ) -> None:
        self.name = "too few" if min(len(source), len(target)) < FEWEST_ROWS else "equal"
        if self.name == "too few" or not self.kept.any():
            return
        rng = np.random.default_rng(seed)
        first, second = (np.sort(rng.permutation(len(X))[:MOST_ROWS]) for X in (source, target))
        samples = source[first][:, self.kept], target[second][:, self.kept]
        together = groups[first] if groups.max() + 1 < len(groups) else None

        def fit(name: str) -> tuple[float, str, Any]:
            ratio = ClassifierRatio(CLASSIFIERS[name](categorical[self.kept]), FOLDS, CLIP, seed)
            return _log_loss(*map(ratio.fit(*samples, together).weights, samples)), name, ratio

        tried = (
            TRIED[int(self.kept.sum() > MOST_BOOSTED_COLUMNS) :] if choice == "auto" else [choice]
        )
        loss, name, ratio = min(in_threads(fit, tried))
        if choice != "auto" or loss < _log_loss(*(np.ones(len(X)) for X in samples)):
            self.name, self.ratio = name, ratio
            if len(source) + len(target) > len(first) + len(second):
                del ratio.classifiers_[:-1]  # one fold's model is enough for the many other rows

    def weights(self, X: Matrix) -> Floats:
        return in_batches(self.ratio.weights, X[:, self.kept]) if self.ratio else np.ones(len(X))

    def limit(self, w: Floats, alpha: float) -> None:
        """Cap the weights: a labelled row holds at most a tenth of alpha, and a target row half.

        A few rows would otherwise decide every threshold, or leave it infinite.
        """
        if self.ratio is None:
            return
        share, ordered = max(alpha / 10, min(3 / len(w), alpha), 1 / len(w)), np.sort(w)[::-1]
        room = 1 - share * np.arange(len(w))  # what is left if so many rows are capped
        caps = share * np.cumsum(ordered[::-1])[::-1] / np.maximum(room, 1e-12)
        self.capped = int(np.argmax(ordered <= caps * (1 + 1e-9)))
        self.cap, self.total = caps[self.capped], w.sum()
        self.test_cap = max(self.cap, np.minimum(w, self.cap).sum() * alpha / (2 - alpha))

    def findings(self, w: Floats, alpha: float) -> Iterator[Finding]:
        """For target rows whose weights before the cap are w."""
        if self.name == "too few":
            yield Finding(
                "doubtful",
                f"The shift could not be estimated, so the rows are not weighted: that takes "
                f"{FEWEST_ROWS} labelled rows, and {FEWEST_ROWS} target rows within their range.",
            )
        if self.capped or (w > self.test_cap).any():
            thin, above = (w > alpha * (self.total + w)).mean(), (w > self.test_cap).mean()
            yield by_share(
                thin,
                f"Weights were capped, for {self.capped:,} of the labelled rows and "
                f"{percent(above)} of the target. This assumes that the model errs little more "
                "where labelled rows are scarce than on the nearest ones."
                + f" Without the cap, {percent(thin)} of the answers would be trivial."
                * bool(thin),
            )


def _log_loss(labelled: Floats, target: Floats) -> float:
    prior = len(target) / len(labelled)
    return float(np.log1p(np.concatenate([labelled * prior, 1 / (target * prior)])).mean())
