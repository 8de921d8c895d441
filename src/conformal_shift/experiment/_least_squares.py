"""The paper's model."""

from typing import Self

import numpy as np
from sklearn.base import BaseEstimator, RegressorMixin

from conformal_shift._core.checks import Floats


class LeastSquares(RegressorMixin, BaseEstimator):
    """`LinearRegression` without its checks, which cost many times a fit of six coefficients."""

    def fit(self, X: Floats, y: Floats) -> Self:
        self.coef_ = np.linalg.lstsq(with_intercept(X), y)[0]
        return self

    def predict(self, X: Floats) -> Floats:
        return with_intercept(X) @ self.coef_

    def __sklearn_clone__(self) -> Self:
        return type(self)()


def with_intercept(X: Floats) -> Floats:
    return np.column_stack([np.ones(len(X)), X])
