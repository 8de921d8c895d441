"""Full against split conformal, with least squares, on the airfoil shift."""

from collections.abc import Iterator
from typing import Any

from sklearn.linear_model import LinearRegression

from conformal_shift._core.intervals import performance
from conformal_shift._estimators.full import FullConformalRegressor
from conformal_shift.experiment._arms import Arm, run_arms
from conformal_shift.experiment._streams import Streams
from conformal_shift.experiment._table import Tilted
from conformal_shift.experiment._trial import Trial, draw_split

ALPHA = 0.1
TEST_ROWS = 30  # each needs a sweep of its own


def trial(streams: Streams, airfoil: Tilted) -> Iterator[dict[str, Any]]:
    X, y, w, _ = airfoil
    train, test, shift = draw_split(w, streams("split"))
    few = streams("test").choice(shift, TEST_ROWS, replace=False)
    drawn = Trial(streams, *airfoil, train, test, few)
    for name, ratio in {"unweighted": None, "weighted": drawn.true_ratio}.items():
        full = FullConformalRegressor(LinearRegression(), ALPHA, ratio).fit(X[train], y[train])
        yield {"arm": f"full_{name}", **performance(full.predict_interval(X[few]), y[few])}
        split = Arm("shift", weights="oracle" if ratio else None, halving="halves")
        yield from run_arms(drawn, {f"split_{name}": split}, ALPHA, {})
