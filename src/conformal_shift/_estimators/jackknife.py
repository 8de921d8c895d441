"""Jackknife+ and CV+: every labelled row calibrates a model that did not see it."""

from numbers import Integral
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from sklearn.base import RegressorMixin
from sklearn.model_selection import KFold, check_cv
from sklearn.utils import _safe_indexing, check_random_state, gen_batches, indexable
from sklearn.utils.parallel import Parallel, delayed
from sklearn.utils.validation import check_is_fitted

from conformal_shift._core.checks import Floats, as_count, as_vector
from conformal_shift._core.full_linear import LinearFit
from conformal_shift._core.intervals import covers
from conformal_shift._core.jackknife import LeaveOneOut, plus_intervals
from conformal_shift._core.models import seeded
from conformal_shift._core.rows import columns_of, count, with_columns
from conformal_shift._estimators.base import Conformal, check_levels, for_each_level
from conformal_shift._estimators.full import as_matrix, linear_terms
from conformal_shift._estimators.scores import predictions
from conformal_shift._estimators.weighted import Weighted

Rows = NDArray[np.intp]
CELLS = 2**22  # test rows times labelled rows, at a time


class JackknifePlusRegressor(Weighted, RegressorMixin, Conformal):
    """Jackknife+ and CV+ (Barber et al. 2021), and their weighted forms (Prinster et al.).

    With a density ratio, the jackknife+ is known as JAW. It keeps a model for each fold, and sorts
    the labelled rows for each test row. `LinearRegression` and `Ridge` on dense rows need only one
    fit to leave out every row.

    Guarantee: with the true density ratio, a jackknife+ interval holds its target row's response
    with probability at least 1 - 2 alpha, not 1 - alpha, though it is usually near the latter.
    CV+ guarantees less: 1 - 2 alpha - sqrt(2 / n) for equal folds without shift, and with weights
    it loses a term that depends on them. An estimated ratio gives no finite-sample guarantee.

    Assumptions: as for `WeightedConformalRegressor`; and the fit ignores the order of the rows.

    Args:
        estimator: Any scikit-learn regressor or pipeline.
        alpha: The miss rate.
        density_ratio: None, a function from rows to weights, or an estimator of the ratio.
        cv: None for the jackknife+. For CV+, a number of shuffled folds, or a scikit-learn
            splitter or a list of splits that holds out each row once.
        n_jobs: Folds to fit at once. Results do not depend on it.
        random_state: Seeds the folds, and the estimator and the ratio if they have no seed.

    Examples:
        >>> from sklearn.dummy import DummyRegressor
        >>> X, y = [[3], [3], [2], [1], [1]], [1, 2, 4, 7, 11]
        >>> model = JackknifePlusRegressor(DummyRegressor(), 0.5, lambda X: np.ravel(X))
        >>> model.fit(X, y).predict_interval([[2], [10], [11]])
        array([[ 2. ,  9.5],
               [-4. , 11. ],
               [-inf,  inf]])
    """

    def __init__(
        self,
        estimator: Any,
        alpha: float = 0.1,
        density_ratio: Any = None,
        cv: Any = None,
        n_jobs: int | None = None,
        random_state: Any = None,
    ) -> None:
        self.estimator = estimator
        self.alpha = alpha
        self.density_ratio = density_ratio
        self.cv = cv
        self.n_jobs = n_jobs
        self.random_state = random_state

    def fit(self, X: Any, y: Any, X_target: Any = None) -> Self:
        """Fit without each fold, and weight the rows. An estimated ratio needs `X_target`."""
        check_levels(self.alpha)
        y, (X,) = as_vector(y, "y", count(X), finite=True), indexable(X)
        if len(y) < 2:
            raise ValueError(f"leaving a row out needs at least 2 rows, not {len(y)}")
        weighted, splits = self._weighted(X, X_target), self._splits(X, y)
        model = seeded(self.estimator, self.random_state).fit(X, y)
        linear, scores = None, np.empty(len(y))
        if self.cv is None and not sparse.issparse(X) and (terms := linear_terms(model)):
            linear = LeaveOneOut(LinearFit(as_matrix(X), y, *terms))
            splits, scores = [splits[i] for i in np.flatnonzero(linear.alone)], linear.residuals
        fits = Parallel(self.n_jobs)(
            delayed(_fit_without)(seeded(self.estimator, seed), X, y, *split)
            for split, seed in zip(splits, self._seeds(len(splits)), strict=True)
        )
        for _, fold, residuals in fits:
            scores[fold] = residuals
        self.__dict__.update(weighted, folds_=[fit[:2] for fit in fits])
        self.estimator_, self.linear_, self.scores_, self.source_ = model, linear, scores, X
        self._note_columns(X)
        return self

    def reweight(self, X_target: Any = None) -> Self:
        """Weight the rows again, for new `X_target` or a new `density_ratio`, without refitting."""
        self._check_conformalized()
        self.__dict__.update(self._weighted(self.source_, X_target))
        return self

    def predict(self, X: Any) -> Any:
        """The predictions of the estimator fitted on all labelled rows."""
        self._check_conformalized()
        return self.estimator_.predict(with_columns(X, columns_of(self.source_)))

    def predict_interval(self, X: Any, alpha: Any = None) -> Floats:
        """Closed intervals, shaped as in `WeightedConformalRegressor`."""
        self._check_conformalized()
        (X,) = indexable(with_columns(X, columns_of(self.source_)))
        predictions(self.estimator_, X)  # which checks X
        test_weights = self.weights(X)

        def intervals(rows: slice) -> Floats:
            mu, w = self._held_out(_safe_indexing(X, rows)), test_weights[rows]
            return for_each_level(
                self._levels(alpha), lambda a: plus_intervals(mu, self.scores_, a, self.weights_, w)
            )

        batches = gen_batches(count(X), 1 + CELLS // len(self.scores_))
        return np.concatenate([intervals(rows) for rows in batches])

    def _held_out(self, X: Any) -> Floats:
        """A column for each labelled row: the predictions of the model that did not see it."""
        shape = (count(X), len(self.scores_))
        mu = np.empty(shape) if self.linear_ is None else self.linear_.predict(as_matrix(X))
        for model, fold in self.folds_:
            mu[:, fold] = predictions(model, X)[:, None]
        return mu

    def _splits(self, X: Any, y: Floats) -> list[tuple[Rows | None, Rows]]:
        """The rows to fit on, or None for all others, and the fold."""
        if (cv := self.cv) is None:
            return [(None, fold) for fold in np.arange(len(y))[:, None]]
        if isinstance(cv, Integral):
            cv = KFold(as_count(cv, "cv", least=2), shuffle=True, random_state=self.random_state)
        splits = list(check_cv(cv).split(X, y))
        held = sorted(row for _, fold in splits for row in fold)
        if held != list(range(len(y))) or any(np.isin(*split).any() for split in splits):
            raise ValueError("cv must hold out each row exactly once, and not fit on it then")
        return splits

    def _seeds(self, folds: int) -> list[Any]:
        """One for each fold: with a shared seed, a forest's draws would follow the rows' order."""
        if self.random_state is None:
            return [None] * folds
        return check_random_state(self.random_state).randint(2**31, size=folds).tolist()

    def _covers(self, X: Any, y: Any, alpha: float) -> Any:
        return covers(self.predict_interval(X, alpha), y.astype(float))

    def _check_conformalized(self) -> None:
        check_is_fitted(self, "estimator_")


def _fit_without(
    model: Any, X: Any, y: Floats, rest: Rows | None, fold: Rows
) -> tuple[Any, Rows, Floats]:
    rest = np.delete(np.arange(len(y)), fold) if rest is None else rest
    model.fit(_safe_indexing(X, rest), y[rest])
    return model, fold, np.abs(y[fold] - predictions(model, _safe_indexing(X, fold)))
