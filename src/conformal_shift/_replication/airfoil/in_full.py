"""One trial, row by row, for a reader who checks it by hand."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from conformal_shift._core.intervals import covers
from conformal_shift._estimators.regressor import WeightedConformalRegressor
from conformal_shift.experiment._arms import (
    Arm,
    Estimated,
    conformalized,
    fit_and_calibration,
    intervals,
    naming,
)
from conformal_shift.experiment._trial import Trial

COLUMNS = ["arm", "role", "row", "y", "prediction", "score", "weight", "lower", "upper", "covered"]


def in_full(
    trial: Trial, arms: Mapping[str, Arm], alpha: float, estimated: Estimated
) -> pd.DataFrame:
    parts = []
    for name, arm in arms.items():
        with naming(name, trial):
            roles = _roles(trial, name, arm, alpha, estimated)
        parts += [part.assign(arm=name, role=role) for role, part in roles.items()]
    return pd.concat(parts).reindex(columns=COLUMNS).astype({"covered": "Int8"})


def _roles(
    trial: Trial, name: str, arm: Arm, alpha: float, estimated: Estimated
) -> dict[str, pd.DataFrame]:
    method, X_new = conformalized(trial, name, arm, alpha, estimated)
    fit, calibration = (trial.train[half] for half in fit_and_calibration(trial, name, arm))
    rows = {"fit": fit, "calibration": calibration, "test": trial.rows(arm.sample)}
    roles = {role: pd.DataFrame({"row": own, "y": trial.y[own]}) for role, own in rows.items()}
    ends = intervals(method, X_new)
    roles["test"][["lower", "upper"]] = ends
    roles["test"]["covered"] = covers(ends, trial.y[rows["test"]]).astype(int)
    if isinstance(method, WeightedConformalRegressor):  # another method's workings are its own
        weighted = {"calibration": method.weights_, "test": method.weights(X_new)}
        for role, weights in weighted.items():
            X, y = trial.X[rows[role]], trial.y[rows[role]]
            prediction = np.ravel(method.predict(X))
            score = method._score().scores(X, y, prediction)
            roles[role] = roles[role].assign(prediction=prediction, score=score, weight=weights)
    return roles
