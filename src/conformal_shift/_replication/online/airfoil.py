"""MVP beside weighted conformal on the airfoil shift, with the same model and test rows.

MVP warms up on labelled rows of the shifted law. Weighted conformal calibrates on unshifted rows,
and is given the true weights.
"""

from collections.abc import Iterator
from math import log, sqrt
from typing import Any

import numpy as np

from conformal_shift._core.checks import Floats
from conformal_shift._core.threshold import conformal_threshold
from conformal_shift._replication.online.outcomes import Outcomes, of_mvp, of_thresholds
from conformal_shift.experiment._least_squares import LeastSquares, with_intercept
from conformal_shift.experiment._streams import Streams
from conformal_shift.experiment._table import Tilted
from conformal_shift.experiment._trial import Rows
from conformal_shift.online import MVP

ALPHA, QUARTER, SHIFTED_TEST_ROWS, SCALE = 0.1, 376, 188, 120


def trial(streams: Streams, airfoil: Tilted) -> Iterator[dict[str, Any]]:
    X, y, w, _ = airfoil
    rng = streams("rows")
    train, held, test = np.split(rng.permutation(len(y)), [QUARTER, 2 * QUARTER])
    models = {
        "ridge": _ridge(X, y, train),
        "ols": LeastSquares().fit(X[train], y[train]).predict(X),
    }
    settings = {
        "no_shift": (held, test, np.ones(len(y))),
        "shift": (_tilted(held, w, QUARTER, rng), _tilted(test, w, SHIFTED_TEST_ROWS, rng), w),
    }
    for setting, (warm_up, rows, weights) in settings.items():
        for model, predicted in models.items():
            scores, labels = np.abs(y - predicted), {"setting": setting, "model": model}
            stream = scores[np.r_[warm_up, rows]]
            mvp = MVP(ALPHA, eta=sqrt(log(80) / len(stream)), seed=streams.integer("coin"))
            yield labels | _row("mvp", of_mvp(mvp, stream, SCALE), slice(len(warm_up), None))
            q = conformal_threshold(scores[held], ALPHA, weights[held], weights[rows])
            yield labels | _row("weighted", of_thresholds(scores[rows], q), slice(None))


def _ridge(X: Floats, y: Floats, train: Rows) -> Floats:
    """As in the notebook, the penalty of 1 falls on the intercept too."""
    design = with_intercept(X)
    gram = design[train].T @ design[train] + np.eye(design.shape[1])
    return design @ np.linalg.solve(gram, design[train].T @ y[train])


def _tilted(rows: Rows, w: Floats, count: int, rng: np.random.Generator) -> Rows:
    return rng.choice(rows, count, p=w[rows] / w[rows].sum())


def _row(arm: str, outcomes: Outcomes, test: slice) -> dict[str, Any]:
    means = outcomes.means(test)
    del means["width"]  # one infinite interval would make it infinite
    return {"arm": arm, **means, "median_width": np.median(outcomes.width[test])}
