import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression

from conformal_shift.experiment._logistic import logistic_ratio


@pytest.mark.parametrize("seed", range(4))
def test_the_odds_are_scikit_learns_with_or_without_redundant_columns(seed):
    rng = np.random.default_rng(seed)
    source, target = rng.standard_t(3, (300, 3)), rng.standard_t(3, (80, 3)) + seed / 2
    X = np.vstack([source, target])
    peer = LogisticRegression(C=np.inf, solver="newton-cholesky", tol=1e-12)
    odds = np.exp(peer.fit(X, np.arange(380) >= 300).decision_function(X))
    np.testing.assert_allclose(logistic_ratio(source, target)(X), odds, rtol=1e-6)
    X = np.column_stack([X, np.ones(380), 1e6 * X[:, 0]])
    np.testing.assert_allclose(logistic_ratio(X[:300], X[300:])(X), odds, rtol=1e-6)


def test_samples_that_do_not_overlap_get_finite_odds():
    x = np.arange(100.0)[:, None]
    odds = logistic_ratio(x[:50], x[50:])(x)
    assert 0 < odds[:50].min() <= odds[:50].max() < 1e-3 < 1e3 < odds[50:].min()
    assert np.isfinite(odds).all()
