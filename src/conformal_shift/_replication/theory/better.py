"""Shorter intervals than the paper's, on its data and shift, with estimated weights."""

from typing import Any

import numpy as np
from sklearn import config_context
from sklearn.tree import ExtraTreeRegressor

from conformal_shift._core.checks import Floats
from conformal_shift._core.intervals import performance
from conformal_shift._estimators.regressor import WeightedConformalRegressor
from conformal_shift._estimators.scores import NormalizedResidual, QuantileScore
from conformal_shift._replication.theory.lookup import Lookup
from conformal_shift.experiment._forest import forest_odds
from conformal_shift.experiment._least_squares import LeastSquares
from conformal_shift.experiment._logistic import logistic_ratio
from conformal_shift.experiment._streams import Streams
from conformal_shift.experiment._table import Tilted
from conformal_shift.experiment._trial import Rows, draw_split, halves

ALPHA = 0.1
# Chosen on seed 1; the default run reports seed 0.
TREES, SPREAD_FLOOR, LARGE_LEAF = 40, 1.5, 25


def extra_trees(X: Any, y: Floats, fit: Rows, seed: int) -> Floats:
    """What each tree of `ExtraTreesRegressor` predicts, without its costly copies and checks."""
    rng, found = np.random.RandomState(), []
    tree = ExtraTreeRegressor(max_features=1.0, random_state=rng)
    with config_context(skip_parameter_validation=True):
        for own in np.random.RandomState(seed).randint(2**31 - 1, size=TREES):
            rng.seed(own)
            found.append(tree.fit(X[fit], y[fit], check_input=False).tree_.predict(X).ravel())
    return np.array(found)


def trial(streams: Streams, airfoil: Tilted) -> list[dict[str, Any]]:
    X, y, w, _ = airfoil
    train, _, shift = draw_split(w, streams("split"))
    X, y, n = X[np.r_[train, shift]], y[np.r_[train, shift]], len(train)
    (fit, calibration), test = halves(np.arange(n), streams("halves")), np.arange(n, len(y))
    logistic, seed = logistic_ratio(X[:n], X[n:])(X), streams.integer("forest")
    line = LeastSquares().fit(X[fit], y[fit]).predict(X)
    Z = np.column_stack([X, line])  # the paper's prediction is one more feature
    by_tree = extra_trees(Z.astype(np.float32), y, fit, streams.integer("trees"))
    trees, spread = by_tree.mean(axis=0), Lookup(by_tree.std(axis=0) + SPREAD_FLOOR)
    lower, upper = map(Lookup, np.quantile(by_tree, [ALPHA / 2, 1 - ALPHA / 2], axis=0))
    arms = {
        "paper_logistic": (line, logistic, None),
        "paper_forest": (line, forest_odds(X[:n], X[n:], seed), None),
        "ours_large_leaves": (line, forest_odds(X[:n], X[n:], seed, min_leaf=LARGE_LEAF), None),
        "ours_absolute": (trees, logistic, None),
        "ours_normalised": (trees, logistic, NormalizedResidual(spread, prefit=True)),
        "ours_quantile": (trees, logistic, QuantileScore(lower, upper, prefit=True)),
    }
    rows = []
    for arm, (predicted, weights, score) in arms.items():
        model = WeightedConformalRegressor(Lookup(predicted), ALPHA, weights.take, True, score)
        intervals = model.conformalize(calibration, y[calibration]).predict_interval(test)
        rows.append({"arm": arm, **performance(intervals, y[test])})
    return rows
