"""Prediction sets for a table, with every choice made from the data."""

import json
import warnings
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import ClassifierMixin

from conformal_shift._auto.base import AutoConformal, Described, weight
from conformal_shift._core.checks import Floats, check_choice
from conformal_shift._core.rows import in_sets
from conformal_shift._estimators.base import for_each_level
from conformal_shift._estimators.classifier import Sets, WeightedConformalClassifier
from conformal_shift._estimators.label_shift import LabelShiftConformalClassifier
from conformal_shift._estimators.pac import PACClassifier
from conformal_shift._trust.verdict import FEWEST_ROWS

MOST_CLASSES = 100
SETS: Any = {"prefit": True, "conformity_score": "probability", "include_top": True}


class AutoConformalClassifier(ClassifierMixin, AutoConformal):
    """Prediction sets for a shifted table, made as `AutoConformalRegressor` makes intervals.

    Guarantee and assumptions: those of `WeightedConformalClassifier`; with `delta`, of
    `PACClassifier`; under label shift, of `LabelShiftConformalClassifier`.

    Args:
        shift: "covariate", or "label" if only the classes' shares change. If those cannot be
            estimated, each class is calibrated alone. The other arguments are the regressor's.

    Examples:
        >>> X, y = [[0], [1]] * 100, ["ant", "bee"] * 100
        >>> AutoConformalClassifier(model="linear").fit(X, y, X_target=X).predict_set([[1]])
        array([[False,  True]])
    """

    def __init__(
        self,
        alpha: float = 0.1,
        *,
        shift: str = "covariate",
        model: str = "auto",
        ratio: str = "auto",
        delta: float | None = None,
        categorical: Sequence[Any] = (),
        weight_column: Any = None,
        random_state: Any = 0,
    ) -> None:
        self.alpha, self.shift, self.model, self.ratio = alpha, shift, model, ratio
        self.delta, self.categorical = delta, categorical
        self.weight_column, self.random_state = weight_column, random_state

    def predict(self, X: Any) -> Any:
        """The likeliest classes."""
        return self.classes_[self.predict_proba(X).argmax(axis=1)]

    def predict_proba(self, X: Any) -> Floats:
        """The model's probabilities, with columns in the order of `classes_`."""
        return self._describe(X)[0][:, :-1]

    def predict_set(self, X: Any, alpha: Any = None) -> Sets:
        """Booleans shaped as in `WeightedConformalClassifier`. No set is empty."""
        Z = self._describe(X)[0]
        return for_each_level(self._level(alpha), lambda level: self._answers(Z, level))

    def _check_settings(self) -> None:
        super()._check_settings()
        check_choice(self.shift, "shift", ["covariate", "label"])
        if self.shift == "label" and (self.ratio, self.delta, self.weight_column) != (
            "auto",
            None,
            None,
        ):
            raise ValueError("shift='label' cannot be used with ratio, delta or weight_column")

    def _estimates_ratio(self) -> bool:
        return self.shift == "covariate" and super()._estimates_ratio()

    def _responses(self, y: Any, rows: int) -> Floats:
        codes, classes = pd.factorize(pd.DataFrame(y).iloc[:, 0], sort=True)
        if len(codes) != rows or (codes < 0).any():
            raise ValueError(f"y must hold a class for each of the {rows:,} rows")
        if not 2 <= len(classes) <= MOST_CLASSES:
            raise ValueError(
                f"classification needs 2 to {MOST_CLASSES} classes, and the response has "
                f"{len(classes):,}"
            )
        self.classes_ = np.asarray(classes)
        return codes

    def _calibrator(self, ratio: Any, seed: int) -> Any:
        model, given = Described(len(self.classes_)), SETS | {"density_ratio": ratio}
        if self.delta is None:
            return WeightedConformalClassifier(model, self.alpha, **given, random_state=seed)
        return PACClassifier(model, self.alpha, self.delta, **given, random_state=seed)

    def _calibrate(
        self, Z: Floats, y: Floats, training: Any, calibration: Any, Z_target: Floats, seed: int
    ) -> Any:
        if self.shift == "covariate":
            return super()._calibrate(Z, y, training, calibration, Z_target, seed)
        model = LabelShiftConformalClassifier(self.plain_.estimator, self.alpha, "bbse", **SETS)
        rows, self.ratio_name_ = (Z[calibration], y[calibration]), "label"
        model.set_params(random_state=seed)
        # Estimation fails if a class is absent, or a weight is negative or undetermined.
        with suppress(ValueError, UserWarning), warnings.catch_warnings(action="error"):
            if len(Z_target) >= FEWEST_ROWS:
                return model.conformalize(*rows, Z_target)
        self.ratio_name_ = "by class"
        return model.set_params(class_weights=None, label_conditional=True).conformalize(*rows)

    def _answers(self, Z: Floats, alpha: float, weighted: bool = True) -> Sets:
        calibrator = self.calibrator_ if weighted else self.plain_
        sets = calibrator.predict_set(Z, *[alpha] * (self.delta is None))
        return sets | (np.isinf(weight(Z)) & weighted)[:, None]

    def _holds(self, sets: Sets, y: Any) -> Any:
        return in_sets(sets, self.classes_, y)

    def _sizes(self, sets: Sets) -> Floats:
        return sets.sum(axis=1)

    def _columns(self, Z: Floats, sets: Sets) -> dict[str, Any]:
        """Sets are JSON lists, which no character in a class's name can confuse."""
        codes, distinct = pd.factorize(np.array([row.tobytes() for row in sets], dtype=object))
        lists = (self.classes_[np.frombuffer(members, bool)].tolist() for members in distinct)
        written = [json.dumps(names, ensure_ascii=False, default=str) for names in lists]
        return {
            "prediction": self.classes_[Z[:, :-1].argmax(axis=1)],
            "set": np.array(written, object)[codes],
            "set_size": sets.sum(axis=1),
        }
