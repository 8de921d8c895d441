"""Full conformal regression: every labelled row both fits and calibrates."""

import warnings
from collections.abc import Callable
from typing import Any, Self

import numpy as np
from sklearn.base import RegressorMixin, clone
from sklearn.linear_model import LinearRegression, Ridge
from sklearn.utils import _safe_indexing, check_array
from sklearn.utils.validation import check_is_fitted

from conformal_shift._core.checks import Floats, as_count, as_level, as_vector
from conformal_shift._core.full_linear import EVERYTHING, LinearFit
from conformal_shift._core.models import seeded
from conformal_shift._core.rows import as_frame, columns_of, count, stack, with_columns
from conformal_shift._core.threshold import conformal_threshold
from conformal_shift._estimators.base import Conformal, for_each_level
from conformal_shift._estimators.scores import predictions
from conformal_shift._estimators.weighted import Weighted

GRID_POINTS = 200


class FullConformal(Weighted, RegressorMixin, Conformal):
    """From sets to intervals and diagnoses."""

    estimator_: Any
    X_: Any
    predict_set: Callable[..., list[Floats]]

    def predict(self, X: Any) -> Any:
        """The predictions of the estimator fitted on the labelled rows."""
        self._check_conformalized()
        return self.estimator_.predict(X)

    def predict_interval(self, X: Any, alpha: Any = None) -> Floats:
        """The smallest interval around each set, shaped as in `WeightedConformalRegressor`."""

        def hulls(level: float) -> Floats:
            sets = self.predict_set(X, level)
            return np.array([(s.min(), s.max()) if len(s) else (np.nan, np.nan) for s in sets])

        return for_each_level(self._levels(alpha), hulls)

    @property
    def source_(self) -> Any:
        return self.X_

    def _covers(self, X: Any, y: Any, alpha: float) -> Any:
        pairs = zip(self.predict_set(X, alpha), y, strict=True)
        return [((ends[:, 0] <= value) & (value <= ends[:, 1])).any() for ends, value in pairs]

    def _check_conformalized(self) -> None:
        check_is_fitted(self, "estimator_")


class FullConformalRegressor(FullConformal):
    """Full conformal sets from absolute residuals, with or without covariate shift.

    For `LinearRegression` and `Ridge` the sets are exact. Any other model is refitted at each
    point of a grid, and a run of accepted points is widened to its rejected neighbours. A set
    that touches the grid's edge gives a warning, and is left unbounded on that side.

    Guarantee: with the true density ratio, an exact set holds its target row's response with
    probability at least 1 - alpha. A grid can miss a piece that lies between two of its points.
    An estimated ratio gives no finite-sample guarantee.

    Assumptions: as for `WeightedConformalRegressor`; and the fit ignores the order of the rows.

    Args:
        estimator: Any scikit-learn regressor or pipeline.
        alpha: The miss rate.
        density_ratio: None, a function from rows to weights, or an estimator of the ratio.
        grid: The candidate responses, or their number, to be spread over the range of y and as
            far again on each side. None means exact if possible, and otherwise 200.
        random_state: Seeds the estimator and the ratio, if they have no seed.

    Examples:
        >>> model = FullConformalRegressor(LinearRegression(), alpha=0.25)
        >>> model.fit([[0], [0], [0]], [99, 100, 101]).predict_set([[0]])
        [array([[ 98., 102.]])]
    """

    def __init__(
        self,
        estimator: Any,
        alpha: float = 0.1,
        density_ratio: Any = None,
        grid: Any = None,
        random_state: Any = None,
    ) -> None:
        self.estimator = estimator
        self.alpha = alpha
        self.density_ratio = density_ratio
        self.grid = grid
        self.random_state = random_state

    def fit(self, X: Any, y: Any, X_target: Any = None) -> Self:
        """Keep and weight the labelled rows. An estimated ratio needs the rows `X_target`."""
        y = as_vector(y, "y", count(X), finite=True)
        model, grid = seeded(self.estimator, self.random_state).fit(X, y), self._candidates(y)
        terms = linear_terms(model) if self.grid is None else None
        linear = LinearFit(as_matrix(X), y, *terms) if terms else None
        self.__dict__.update(self._weighted(X, X_target))
        self._note_columns(X)
        self.estimator_, self.linear_, self.grid_, self.X_, self.y_ = model, linear, grid, X, y
        return self

    def predict_set(self, X: Any, alpha: float | None = None) -> list[Floats]:
        """For each row, its disjoint closed intervals in order, as an array of shape (k, 2)."""
        test_weights, level = self.weights(X), as_level(self._levels(alpha))
        X = with_columns(X, columns_of(self.X_))
        predicted = predictions(self.estimator_, X)  # which also checks X
        if self.linear_ is not None:
            rows = zip(as_matrix(X), test_weights, strict=True)
            return [self.linear_.conformal_set(x, self.weights_, w, level) for x, w in rows]
        return [
            self._set_on_grid(_safe_indexing(X, [i]), predicted[i], test_weights[i], level)
            for i in range(count(X))
        ]

    def _candidates(self, y: Floats) -> Floats:
        if np.ndim(self.grid) == 0:
            points = GRID_POINTS if self.grid is None else as_count(self.grid, "grid", least=3)
            reach = np.ptp(y) or 1.0
            return np.linspace(y.min() - reach, y.max() + reach, points)
        if len(grid := np.unique(as_vector(self.grid, "grid", finite=True))) < 3:
            raise ValueError("grid must hold at least 3 distinct values")
        return grid

    def _set_on_grid(self, x: Any, predicted: float, test_weight: float, alpha: Any) -> Floats:
        def threshold(scores: Floats) -> float:
            return conformal_threshold(scores, alpha, self.weights_, test_weight)

        def accepts(candidate: float) -> bool:
            y = np.append(self.y_, candidate)
            scores = np.abs(y - predictions(clone(self.estimator_).fit(X, y), X))
            return scores[-1] <= threshold(scores[:-1])

        if threshold(np.zeros(len(self.y_))) == np.inf:
            return EVERYTHING.copy()
        # The prediction joins the grid, so that a narrow or far-off set is not stepped over.
        X, grid = stack(self.X_, x), np.union1d(self.grid_, predicted)
        return _runs(grid, np.array([accepts(candidate) for candidate in grid]))


def linear_terms(model: Any) -> tuple[float, bool] | None:
    """The penalty, and whether there is an intercept, if the model is least squares or ridge."""
    if type(model) not in (LinearRegression, Ridge) or model.positive:
        return None
    return float(np.squeeze(getattr(model, "alpha", 0))), model.fit_intercept


def as_matrix(X: Any) -> Floats:
    return check_array(X if isinstance(X, np.ndarray) else as_frame(X), dtype=float)


def _runs(grid: Floats, accepted: np.ndarray) -> Floats:
    if accepted[0] or accepted[-1]:
        message = "a set touches the grid's edge, so it is left unbounded there: widen the grid"
        warnings.warn(message, stacklevel=2)
    padded = np.concatenate([[-np.inf], grid, [np.inf]])
    open_cells = np.append(accepted, False) | np.append(False, accepted)
    return padded[np.diff(open_cells, prepend=False, append=False)].reshape(-1, 2)
