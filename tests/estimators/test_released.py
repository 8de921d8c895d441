"""Estimators that release 0.1.0 pickled, with the answers that it gave."""

import pickle
from pathlib import Path

import numpy as np
import pytest
from sklearn.base import BaseEstimator, clone

import conformal_shift as cs


@pytest.fixture(scope="module")
def stored():
    return pickle.loads(Path(__file__).with_name("pickles_v1.pickle").read_bytes())


@pytest.mark.parametrize("place", range(8))
def test_a_released_pickle_answers_as_it_did(stored, place):
    model, rows = stored["models"][place], stored["rows"]
    answers = (getattr(model, "predict_interval", None) or model.predict_set)(rows)
    np.testing.assert_allclose(answers, stored["answers"][place], rtol=1e-9)
    holds_rows = isinstance(model, cs.FullConformalRegressor) or not isinstance(
        model, BaseEstimator
    )
    assert np.isnan(model.diagnose(rows).outside_share) != holds_rows
    if isinstance(model, BaseEstimator):
        assert "random_state" in clone(model).get_params()


def test_released_diagnostics_keep_their_fields(stored):
    old, new = stored["diagnostics"], stored["models"][0].diagnose(stored["rows"])
    assert new.effective_sample_size == pytest.approx(old.effective_sample_size)
    assert (new.separability, new.infinite_share) == (old.separability, old.infinite_share)
