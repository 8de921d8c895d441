"""The paper's model."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from conformal_shift._core.checks import Floats


@dataclass
class LeastSquares:
    """`LinearRegression` without its checks, which cost many times a fit of six coefficients."""

    def fit(self, X: Floats, y: Floats) -> Self:
        self.coef_ = np.linalg.lstsq(with_intercept(X), y)[0]
        return self

    def predict(self, X: Floats) -> Floats:
        return self.coef_[0] + X @ self.coef_[1:]

    def __sklearn_clone__(self) -> Self:
        return type(self)()


def with_intercept(X: Floats) -> Floats:
    return np.column_stack([np.ones(len(X)), X])
