"""Estimators of the density ratio, from a classifier that tells target rows from source rows."""

from typing import Any, Self

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.base import BaseEstimator, clone
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import StratifiedKFold
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils import _safe_indexing, check_array, check_random_state
from sklearn.utils.validation import check_is_fitted

from conformal_shift._core.checks import Floats, as_count
from conformal_shift._core.models import seeded
from conformal_shift._core.rows import (
    as_frame,
    columns_of,
    count,
    fingerprints,
    levels_of,
    stack,
    with_columns,
    with_levels,
)
from conformal_shift._core.weights import odds
from conformal_shift._ratios.encoding import AnyRows


class ProbabilityRatio(BaseEstimator):
    """w(x) = p / (1 - p) times n_source / n_target, with p the chance of being a target row."""

    clip: float | None

    def fit(self, X_source: Any, X_target: Any, groups: Any = None) -> Self:
        """Learn to tell the target rows from the source rows.

        If it cross-fits, source rows with the same label in `groups` share a fold.
        """
        if self.clip is not None and not 0 <= self.clip < 0.5:
            raise ValueError(f"clip must be None, or at least 0 and below 0.5, not {self.clip!r}")
        sizes = count(X_source), count(X_target)
        if 0 in sizes:
            raise ValueError("X_source and X_target must each hold at least one row")
        X = stack(X_source, X_target)
        held_out = self._fit(X, np.repeat([0, 1], sizes), groups)
        # Equal rows share their mean probability, so that a weight is a function of the row.
        self.seen_ = (
            None if held_out is None else pd.Series(held_out).groupby(fingerprints(X)).mean()
        )
        self.columns_, self.levels_ = columns_of(X_source), levels_of(X)
        self.prior_odds_ = sizes[1] / sizes[0]
        return self

    def weights(self, X: Any) -> Floats:
        """The estimated ratio of target to source density at each row."""
        check_is_fitted(self, "prior_odds_")
        X = with_levels(with_columns(X, self.columns_), vars(self).get("levels_", {}))
        if self.seen_ is None:
            p = self._probabilities(X)
        else:
            p = self.seen_.reindex(fingerprints(X)).to_numpy(copy=True)
            if len(unseen := np.flatnonzero(np.isnan(p))):
                p[unseen] = self._probabilities(_safe_indexing(X, unseen))
        margin = self.clip or 0.0
        return odds(np.clip(p, margin, 1 - margin)) / self.prior_odds_

    def _fit(self, X: Any, is_target: np.ndarray, groups: Any) -> Floats | None:
        """Fit, and return the rows' held-out probabilities if there are any."""
        raise NotImplementedError

    def _probabilities(self, X: Any) -> Floats:
        raise NotImplementedError


class ClassifierRatio(ProbabilityRatio):
    """The density ratio from any probabilistic classifier. It can weight any row.

    In-sample (`cv=None`) suits a rigid classifier such as logistic regression. A flexible one
    memorises its rows, and then gives infinite intervals: cross-fit it. With `cv=k`, a row seen
    at fitting is recognised by its values and weighted by the model that left it out, and any
    other row by the mean probability of the k models. Copies of a row share a fold.

    Guarantee: none in finite samples. Coverage nears the nominal level as the estimate nears the
    true ratio.

    Assumptions: the probabilities are calibrated, so the classifier must not rebalance classes.

    Args:
        classifier: Has `predict_proba`. None means logistic regression on standardised columns,
            which may hold text, dates and gaps.
        cv: The number of folds, or None for in-sample weights.
        clip: Keep probabilities within [clip, 1 - clip]. This steadies the weights, but hides
            target rows that lie outside the source.
        random_state: Seeds the folds, and the classifier if it has no seed of its own.

    Examples:
        >>> rng = np.random.default_rng(0)
        >>> source, target = rng.normal(0, 1, (5000, 1)), rng.normal(1, 1, (5000, 1))
        >>> ClassifierRatio().fit(source, target).weights([[0.5]]).round(1)  # exp(x - 1/2)
        array([1.])
    """

    def __init__(
        self,
        classifier: Any = None,
        cv: int | None = None,
        clip: float | None = None,
        random_state: Any = None,
    ) -> None:
        self.classifier = classifier
        self.cv = cv
        self.clip = clip
        self.random_state = random_state

    def _fit(self, X: Any, is_target: np.ndarray, groups: Any) -> Floats | None:
        template = self._template(X)
        if self.cv is None:
            self.classifiers_ = [template.fit(X, is_target)]
            return None
        if as_count(self.cv, "cv", least=2) > np.bincount(is_target).min():
            raise ValueError(f"cv={self.cv} needs at least that many source and target rows")
        values = fingerprints(X).copy()
        if groups is not None:
            values[is_target == 0] = fingerprints(groups)
        folds = _folds(values, is_target, self.cv, self.random_state)
        classifiers, held_out = [], np.empty(len(is_target))
        for fold in range(self.cv):
            fit, rest = np.flatnonzero(folds != fold), np.flatnonzero(folds == fold)
            classifiers.append(clone(template).fit(_safe_indexing(X, fit), is_target[fit]))
            held_out[rest] = classifiers[-1].predict_proba(_safe_indexing(X, rest))[:, 1]
        self.classifiers_ = classifiers
        return held_out

    def _template(self, X: Any) -> Any:
        if self.classifier is None:
            scaler = StandardScaler(with_mean=False) if sparse.issparse(X) else AnyRows()
            return make_pipeline(scaler, LogisticRegression(max_iter=1000))
        if not hasattr(self.classifier, "predict_proba"):
            raise ValueError(f"classifier must have predict_proba, which {self.classifier!r} lacks")
        return seeded(self.classifier, self.random_state)

    def _probabilities(self, X: Any) -> Floats:
        return np.mean([model.predict_proba(X)[:, 1] for model in self.classifiers_], axis=0)


def _folds(values: np.ndarray, is_target: np.ndarray, cv: int, random_state: Any) -> np.ndarray:
    """Copies of a rare row share a fold, or they would vouch for each other as a shift."""
    rows = pd.DataFrame({"value": values, "side": is_target})
    copies = rows.groupby(["value", "side"])["side"].transform("size")
    on_both_sides = rows.groupby("value")["side"].transform("size") > copies
    common = on_both_sides | (copies > np.bincount(is_target)[is_target] / max(cv, 10))
    groups = (
        rows.assign(own=rows.index * common + common).groupby([*rows, "own"], sort=False).ngroup()
    )
    sides = is_target[~groups.duplicated()]
    folds = np.empty(len(sides), np.intp)
    splits = StratifiedKFold(cv, shuffle=True, random_state=random_state).split(sides, sides)
    for fold, (_, rest) in enumerate(splits):
        folds[rest] = fold
    return folds[groups]


class ForestRatio(ProbabilityRatio):
    """The density ratio from the out-of-bag votes of a random forest, by R's rules if min_leaf=1.

    It stores no tree, so it can weight only rows seen at fitting: pass every row that needs a
    prediction as `X_target`. Features must be numbers, none missing.

    Guarantee and assumptions: as for `ClassifierRatio`. Votes are rougher than probabilities.

    Args:
        trees: The number of trees.
        min_leaf: The fewest sampled rows in a leaf. Tibshirani et al. use 1, which gives many
            infinite intervals where target rows repeat. Above 1, a leaf votes for the class of a
            random one of its rows, so that the share of votes estimates a probability.
        clip: Keep the share of votes within [clip, 1 - clip].
        random_state: Seeds the forest.

    Examples:
        >>> source, target = np.arange(100.0)[:, None], np.arange(50.0, 150)[:, None]
        >>> ratio = ForestRatio(random_state=0).fit(source, target)
        >>> ratio.weights([[0], [149]]).round(2).tolist()
        [0.01, 99.0]
    """

    def __init__(
        self,
        trees: int = 500,
        min_leaf: int = 25,
        clip: float | None = 0.01,
        random_state: Any = None,
    ) -> None:
        self.trees = trees
        self.min_leaf = min_leaf
        self.clip = clip
        self.random_state = random_state

    def _fit(self, X: Any, is_target: np.ndarray, groups: Any) -> Floats:
        from conformal_shift._core.forest import out_of_bag_probabilities  # Numba is slow to import

        return out_of_bag_probabilities(
            check_array(as_frame(X), dtype=float),
            is_target,
            seed=check_random_state(self.random_state).randint(2**31),
            trees=as_count(self.trees, "trees"),
            min_leaf=as_count(self.min_leaf, "min_leaf"),
        )

    def _probabilities(self, X: Any) -> Floats:
        raise ValueError(
            f"ForestRatio cannot weight the {count(X)} rows that it did not see at fitting: "
            "include them in X_target, or use ClassifierRatio"
        )
