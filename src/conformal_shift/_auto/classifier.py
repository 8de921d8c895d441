"""Prediction sets for a table, with every choice made from the data."""

import json
import warnings
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import ClassifierMixin

from conformal_shift._auto.base import AutoConformal, Described, steady, weight
from conformal_shift._auto.corrections import ClassCorrection
from conformal_shift._auto.fitting import Sample
from conformal_shift._auto.models import Blend
from conformal_shift._auto.predictors import Probabilities, draw_folds
from conformal_shift._core.checks import Floats, check_choice
from conformal_shift._core.class_scores import of_true_class
from conformal_shift._core.rows import count, in_sets
from conformal_shift._estimators.classifier import Sets, WeightedConformalClassifier
from conformal_shift._estimators.label_shift import LabelShiftConformalClassifier
from conformal_shift._estimators.pac import PACClassifier
from conformal_shift._ratios.class_weights import share_errors
from conformal_shift._tables.table import Mask, Rows, listing
from conformal_shift._trust.evidence import Finding
from conformal_shift._trust.verdict import FEWEST_ROWS

MOST_CLASSES = 100
LARGEST_SHARE_ERROR = 0.1
SETS: Any = {"prefit": True, "conformity_score": "probability", "include_top": True}


class AutoConformalClassifier(ClassifierMixin, AutoConformal):
    """Prediction sets for a shifted table, made as `AutoConformalRegressor` makes intervals.

    With `target_labelled`, up to half of those rows correct the probabilities, and the others
    calibrate.

    Guarantee and assumptions: as for `AutoConformalRegressor`. Under label shift, the law of X
    given Y is what must be unchanged.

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
        alpha: Any = 0.1,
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

    def predict_proba(self, X: Any) -> Floats:
        """The probabilities, with columns in the order of `classes_`."""
        with steady():
            return self._corrected(self._sample(X).Z)[:, :-1]

    def predict_set(self, X: Any, alpha: Any = None) -> Sets:
        """Booleans shaped as in `WeightedConformalClassifier`. No set is empty."""
        return self._each_level(X, alpha)

    def _responses(self, *tables: tuple[Any, Any]) -> list[Floats]:
        check_choice(self.shift, "shift", ["covariate", "label"])
        if self.shift == "label" and (self.ratio != "auto" or self.fit_.splits):
            raise ValueError("shift='label' cannot be used with ratio, delta or weight_column")
        labels = [pd.DataFrame(y).iloc[:, 0] for _, y in tables]
        for (X, _), y in zip(tables, labels, strict=True):
            if len(y) != count(X) or y.isna().any():
                raise ValueError(f"y must hold a class for each of the {count(X):,} rows")
        codes, classes = pd.factorize(pd.concat(labels), sort=True)
        if not 2 <= len(classes) <= MOST_CLASSES:
            raise ValueError(
                f"classification needs 2 to {MOST_CLASSES} classes, and the response has "
                f"{len(classes):,}"
            )
        self.classes_, self.class_weights_ = np.asarray(classes), None
        if new := [str(name) for name in np.delete(self.classes_, codes[: len(labels[0])])]:
            text = f"Only the labelled target rows have the class {listing(new, 3)}."
            self.fit_.notes.append(Finding("note", text))
        return np.split(codes, [len(labels[0])])[: len(tables)]

    def _predictor(
        self, rows: Sample, y: Floats, groups: Rows, categorical: Mask, seed: int
    ) -> Any:
        folds, classes = draw_folds(groups, np.random.default_rng(seed)), len(self.classes_)
        return Probabilities(Blend(self.model, rows.X, y, folds, categorical, classes, seed))

    def _scaled(self, y: Floats, predictor: Any) -> Floats:
        return y

    def _estimator(self, alpha: float, ratio: Any) -> Any:
        model, given = Described(len(self.classes_)), SETS | {"density_ratio": ratio}
        if self.delta is None:
            return WeightedConformalClassifier(model, alpha, **given)
        return PACClassifier(model, alpha, self.delta, **given)

    def _settle(self) -> None:
        if self.shift == "covariate":
            return
        fit, model = self.fit_, self._under_label_shift(self.fit_.alpha, class_weights="bbse")
        fit.weighting.name, source, target = "by class", fit.calibration.Z, fit.Z_target
        # Estimation fails if a class is absent, or a weight is negative or undetermined.
        with suppress(ValueError, UserWarning), warnings.catch_warnings(action="error"):
            if len(target) >= FEWEST_ROWS:
                w = model.conformalize(source, fit.y, target).class_weights_
                errors = share_errors(source[:, :-1], model.labels_, target[:, :-1], w)
                if errors.max() <= LARGEST_SHARE_ERROR:
                    fit.weighting.name, self.class_weights_ = "label", w
                    return
        text = (
            "The target's class shares cannot be estimated from these features and rows, so "
            "each class was calibrated alone. That holds under any shares, but the sets are larger."
        )
        fit.notes.append(Finding("note", text))

    def _under_label_shift(self, alpha: float, **how: Any) -> Any:
        model = Described(len(self.classes_))
        return LabelShiftConformalClassifier(
            model, alpha, **how, **SETS, random_state=self.fit_.seed
        )

    def _calibrator(self, alpha: float, weighted: bool = True) -> Any:
        if not weighted or self.fit_.weighting.name not in ("label", "by class"):
            return super()._calibrator(alpha, weighted)
        w = None if self.class_weights_ is None else dict(enumerate(self.class_weights_))
        model = self._under_label_shift(alpha, class_weights=w, label_conditional=w is None)
        return model.conformalize(self.fit_.calibration.Z, self.fit_.y)

    def _correct(self, few: Sample, y: Any, others: Sample | None) -> None:
        self._report_change(few, y)
        learning = int(np.clip(len(y) - 4 / self.fit_.alpha, 0, len(y) // 2))
        self.correction_ = ClassCorrection(few.Z[:learning, :-1], y[:learning])
        self.target_ = self._corrected(few.Z[learning:]), y[learning:]
        self.fit_.target_rows -= learning

    def _corrected(self, Z: Floats) -> Floats:
        if not self.fit_.target_rows:
            return Z
        return np.column_stack([self.correction_(Z[:, :-1]), weight(Z)])

    def _held_by_source(self, calibrator: Any, Z: Floats, y: Any) -> Any:
        return of_true_class(calibrator.set_params(include_top=False).predict_set(Z), y)

    def _answers(self, rows: Sample, alpha: float, weighted: bool = True) -> Sets:
        if weighted and self.fit_.target_rows:
            model = self._estimator(alpha, None).set_params(random_state=self.fit_.seed)
            return model.conformalize(*self.target_).predict_set(self._corrected(rows.Z))
        sets = self._calibrator(alpha, weighted).predict_set(rows.Z)
        return sets | (np.isinf(weight(rows.Z)) & weighted)[:, None]

    def _predictions(self, rows: Sample) -> Any:
        return self.classes_[self._corrected(rows.Z)[:, :-1].argmax(axis=1)]

    def _notes(self, rows: Sample, y: Any) -> Iterator[Finding]:
        yield from super()._notes(rows, y)
        known = pd.Series(np.ravel(np.asarray(y, dtype=object))).dropna()
        if len(new := known[~known.isin(self.classes_)]):
            yield Finding(
                "bad" if len(new) > self.fit_.alpha * len(known) else "doubtful",
                f"Only the target has the class {listing(map(str, new.unique()), 3)}, in "
                f"{len(new):,} rows. No set can hold it: add labelled rows of it.",
            )

    def _holds(self, sets: Sets, y: Any) -> Any:
        return in_sets(sets, self.classes_, y)

    def _sizes(self, sets: Sets) -> Floats:
        return sets.sum(axis=1)

    def _columns(self, sets: Sets) -> dict[str, Any]:
        """Sets are JSON lists, which no character in a class's name can confuse."""
        codes, distinct = pd.factorize(np.array([row.tobytes() for row in sets], dtype=object))
        lists = (self.classes_[np.frombuffer(members, bool)].tolist() for members in distinct)
        written = [json.dumps(names, ensure_ascii=False, default=str) for names in lists]
        return {"set": np.array(written, object)[codes], "set_size": sets.sum(axis=1)}
