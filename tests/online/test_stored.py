"""State that was stored in format 1 must open in every release. Never write these files again."""

from functools import partial
from pathlib import Path

import numpy as np
import pytest
from sklearn.linear_model import LinearRegression
from sklearn.naive_bayes import GaussianNB

from conformal_shift.online import (
    ACI,
    MVP,
    AdaptiveConformalClassifier,
    AdaptiveConformalRegressor,
    DtACI,
    load,
)

FOLDER = Path(__file__).parent / "online_state_v1"
STORED_ROWS = 24
T = np.arange(60)
SCORES, X = 7 * T % 23 / 32, T[:, None] % 5
GROUPS = np.column_stack([T >= 0, T % 2])
LABELS = np.where(SCORES > 0.3, "ant", "bee")
REFITTING = {"alpha": 0.3, "gamma": 0.05, "start": 20, "refit_every": 3}

# Each file holds its method after the first STORED_ROWS of these arguments of `run`.
STORED = {
    "aci": (partial(ACI, 0.3, 0.05, 10), [SCORES]),
    "aci_momentum": (partial(ACI, 0.3, 0.05, 10, momentum=0.5, quantile="interpolated"), [SCORES]),
    "dtaci": (partial(DtACI, 0.3, 10, gammas=[0.01, 0.1], horizon=5, adaptive_eta=True), [SCORES]),
    "mvp": (partial(MVP, 0.3, 2, 4, seed=1), [SCORES, GROUPS]),
    "regressor": (
        partial(AdaptiveConformalRegressor, LinearRegression(), **REFITTING),
        [X, SCORES],
    ),
    "classifier": (
        partial(AdaptiveConformalClassifier, GaussianNB(), ["ant", "bee"], **REFITTING),
        [X, LABELS],
    ),
}


@pytest.mark.parametrize("name", STORED)
def test_a_stored_stream_continues_as_if_never_stopped(name):
    make, stream = STORED[name]
    whole = make()
    resumed = load(FOLDER / f"{name}.json", getattr(whole, "estimator", None))
    thresholds = resumed.run(*(column[STORED_ROWS:] for column in stream))
    assert thresholds == pytest.approx(whole.run(*stream)[STORED_ROWS:])
    assert (resumed.rounds, resumed.misses) == (whole.rounds, whole.misses)
