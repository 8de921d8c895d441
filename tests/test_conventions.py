"""What holds for every public name."""

import doctest
import inspect
import pickle
import subprocess
import sys

import numpy as np
import pytest
from numpy.testing import assert_array_equal
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

import conformal_shift as cs
from conformal_shift import online

RATIO = cs.ClassifierRatio(DecisionTreeClassifier(max_depth=2, splitter="random"), 3, 0.1, 0)
ADAPTIVE = {"conformity_score": "adaptive", "random_state": 0}
SPREAD = cs.NormalizedResidual(DecisionTreeRegressor(max_depth=1, random_state=0))
ESTIMATORS = [
    cs.WeightedConformalRegressor(LinearRegression(), 0.2, RATIO, conformity_score=SPREAD),
    cs.WeightedConformalRegressor(LinearRegression(), 0.2, cs.ForestRatio(20, random_state=0)),
    cs.FullConformalRegressor(LinearRegression(), 0.2, RATIO),
    cs.PACRegressor(LinearRegression(), 0.4, 0.2, density_ratio=RATIO, bins=2, random_state=0),
    cs.WeightedConformalClassifier(LogisticRegression(), 0.2, RATIO, **ADAPTIVE),
    cs.LabelShiftConformalClassifier(LogisticRegression(), 0.2, "bbse", **ADAPTIVE),
    cs.PACClassifier(LogisticRegression(), 0.4, 0.2, "ps-r", RATIO, **ADAPTIVE),
]
rng = np.random.default_rng(0)
X, TARGET = rng.normal(size=(600, 2)), rng.normal(0.2, 1, size=(150, 2))
Y = (X[:, 0] + rng.normal(size=600) > 0).astype(int)


def ready(model):
    if isinstance(model, cs.FullConformalRegressor):
        return model.fit(X, Y, TARGET)
    return model.fit(X[:100], Y[:100]).conformalize(X[100:], Y[100:], TARGET)


def answer(model, rows=TARGET):
    return (getattr(model, "predict_interval", None) or model.predict_set)(rows)


@pytest.mark.parametrize("given", ESTIMATORS, ids=lambda model: type(model).__name__)
def test_estimators_follow_scikit_learn(given):
    with pytest.raises(NotFittedError):
        answer(given)
    model = ready(clone(given))
    right = answer(model)
    assert np.isfinite(right).all()
    assert repr(model.get_params()) == repr(given.get_params())
    assert not hasattr(model.estimator, "coef_")
    assert_array_equal(answer(pickle.loads(pickle.dumps(model))), right)
    assert_array_equal(answer(ready(clone(model))), right)
    np.testing.assert_allclose(answer(model, TARGET[[7, 3]]), right[[7, 3]])
    assert model.set_params(estimator__fit_intercept=False).estimator.fit_intercept is False


@pytest.mark.parametrize("name", sorted({*cs.__all__, *online.__all__} - {"Diagnostics"}))
def test_a_public_name_states_its_guarantee_assumptions_and_an_example(name):
    text = inspect.getdoc(getattr(online if name in online.__all__ else cs, name))
    assert "Guarantee" in text
    assert "assumptions" in text.lower()
    assert doctest.DocTestParser().get_examples(text)


def test_importing_is_light():
    program = "import sys; from conformal_shift import conformal_threshold; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", program], text=True).split()
    assert not {"pandas", "scipy", "sklearn", "numba", "matplotlib", "snakemake"} & set(loaded)
