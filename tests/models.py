"""Models whose predictions are plain to see."""

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin
from sklearn.dummy import DummyRegressor


def constant(value):
    return DummyRegressor().fit([[0]], [value])


class Column(RegressorMixin, BaseEstimator):
    """Predicts one column of X."""

    def __init__(self, column):
        self.column = column

    def predict(self, X):
        return np.asarray(X)[:, self.column]


class GivenProbabilities(ClassifierMixin, BaseEstimator):
    """X holds the probabilities."""

    def __init__(self, classes):
        self.classes = classes

    @property
    def classes_(self):
        return np.array(self.classes)

    def predict_proba(self, X):
        return np.asarray(X, dtype=float)
