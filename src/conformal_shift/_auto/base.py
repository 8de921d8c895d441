"""What the two Auto estimators share: from DataFrames to a model, weights and a calibration."""

import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, clone
from sklearn.utils import check_random_state
from sklearn.utils.validation import check_is_fitted
from threadpoolctl import threadpool_limits

from conformal_shift._auto import ratios
from conformal_shift._auto.features import Features, complete
from conformal_shift._auto.models import MOST_ROWS, Learner, in_batches
from conformal_shift._core.checks import Floats, as_level, check_choice, check_enough
from conformal_shift._core.rows import count, hits
from conformal_shift._estimators.pac import SET_ASIDE
from conformal_shift._ratios.encoding import Design
from conformal_shift._tables.frames import Column
from conformal_shift._trust import support
from conformal_shift._trust.diagnostics import Diagnostics, diagnostics_of
from conformal_shift._trust.evidence import Evidence, Finding
from conformal_shift._trust.verdict import FEWEST_ROWS


class Described(BaseEstimator):
    """A model of rows that hold their own predictions or probabilities, and last their weight.

    The public estimators calibrate on such rows, so each costly model sees a row just once.
    """

    def __init__(self, classes: int = 0) -> None:
        self.classes, self.classes_ = classes, np.arange(classes)

    def predict(self, Z: Floats) -> Floats:
        return Z[:, 0]

    def predict_proba(self, Z: Floats) -> Floats:
        return Z[:, :-1]


def weight(Z: Floats) -> Floats:
    return Z[:, -1]


@contextmanager
def steady() -> Iterator[None]:
    """Sums differ in their last digits with the number of threads, and results must not.

    A model that stops early costs length, not coverage; the verdict reports a trivial PAC set.
    """
    with threadpool_limits(1), warnings.catch_warnings(action="ignore", category=UserWarning):
        yield


class AutoConformal(BaseEstimator):
    alpha: float
    model: str
    ratio: str
    delta: float | None
    categorical: Sequence[Any]
    weight_column: Any
    prediction_column: Any = None
    random_state: Any
    classes_: Any = ()

    def fit(self, X: Any, y: Any, X_target: Any = None) -> Self:
        """Fit and calibrate on the labelled rows, for rows like the unlabelled `X_target`."""
        fresh = clone(self)  # so that a failure changes nothing
        with steady():
            fresh._fit(X, y, X_target)
        self.__dict__.update(vars(fresh))
        return self

    def weights(self, X: Any) -> Floats:
        """The density ratio at each row; infinite outside the labelled data."""
        return weight(self._describe(X)[0])

    def diagnose(self, X: Any, alpha: float | None = None, y: Any = None) -> Diagnostics:
        """Whether to trust the answers for the rows X, whose responses, where known, are `y`."""
        (Z, target, breaches), level = self._describe(X), self._level(alpha)
        answers, plain = self._answers(Z, level), self._answers(Z, level, weighted=False)
        known = self.calibrator_._evidence(Z, level)
        known["unbounded"] |= np.isinf(weight(Z))
        known["test_weights"][np.isinf(weight(Z))] = np.inf
        return diagnostics_of(
            Evidence(
                level,
                covered=hits(y, len(Z), lambda y: self._holds(answers, y)),
                plain_covered=hits(y, len(Z), lambda y: self._holds(plain, y)),
                sizes=np.array([self._sizes(answers), self._sizes(plain)]),
                noun="sets" if len(self.classes_) else "intervals",
                calibration=self.calibration_,
                target=target,
                breaches=breaches,
                notes=self.notes_,
                table=self._columns(Z, answers) | {"weight": known["test_weights"]},
                **known,
            )
        )

    def _fit(self, X: Any, y: Any, X_target: Any) -> None:
        self._check_settings()
        y, seed = self._responses(y, count(X)), self._seed()
        self.features_ = Features(X, self.categorical, self.weight_column)
        labelled = self.features_.read(X)
        target = (
            [c.take([]) for c in labelled] if X_target is None else self.features_.read(X_target)
        )
        self.design_, self.notes_ = Design(labelled), list(self.features_.notes)
        self.limits_ = support.limits(labelled, target, self.alpha)
        outside = support.outside(support.breaches(self.limits_, target), len(target[0].values))
        matrix, inside = self.design_.matrix(labelled), self.design_.matrix(target)[~outside]

        rng = np.random.default_rng(seed)
        estimates = self._estimates_ratio() and X_target is not None
        apart = self.delta is not None and estimates  # a PAC bound counts no row that a ratio saw
        share = 0.5 if self.prediction_column is None else SET_ASIDE * apart
        check_enough(len(y), share, self.alpha)
        training, calibration = np.split(rng.permutation(len(y)), [int(share * len(y))])
        self._fit_model(matrix[training], y[training], seed)

        aside, counted = np.split(rng.permutation(len(inside)), [int(SET_ASIDE * len(inside))])
        samples = (matrix[training], inside[aside]) if apart else (matrix, inside)
        self.ratio_name_ = "none" if self.weight_column is None else "known"
        self.ratio_: Any = None
        if estimates:
            self._fit_ratio(*samples, seed)

        Z = self._described(X, labelled)
        if not weight(Z)[calibration].any():
            raise ValueError(
                f"the weights in {self.weight_column!r} are 0 in every calibration row"
            )
        Z_target = Z[:0]
        if X_target is not None and (self.delta is not None or not self._estimates_ratio()):
            Z_target = self._describe(X_target)[0]
            Z_target = (
                Z_target[~outside][counted] if apart else Z_target[np.isfinite(weight(Z_target))]
            )
        self.plain_ = self._calibrator(None, seed).conformalize(Z[calibration], y[calibration])
        self.calibrator_ = self._calibrate(Z, y, training, calibration, Z_target, seed)
        counting = calibration[getattr(self.calibrator_, "rows_", slice(None))]
        self.calibration_ = [column.take(counting) for column in labelled]
        self.n_features_in_, self.feature_names_in_ = (
            len(self.features_.names),
            self.features_.names,
        )

    def _fit_model(self, X: Any, y: Floats, seed: int) -> None:
        self.model_name_ = "own"
        if self.prediction_column is None:
            learner = Learner(self.design_.categorical, len(self.classes_), seed)
            self.model_name_ = learner.choose(X, y) if self.model == "auto" else self.model
            self.model_ = learner.fit(self.model_name_, X, y)

    def _fit_ratio(self, labelled: Any, target: Any, seed: int) -> None:
        if min(len(labelled), len(target)) >= FEWEST_ROWS:
            found = ratios.estimate(self.ratio, labelled, target, self.design_.categorical, seed)
            self.ratio_name_, self.ratio_ = found
            return
        self.ratio_name_ = "too few"
        text = (
            f"The shift could not be estimated, so the rows are not weighted: that takes "
            f"{FEWEST_ROWS} labelled rows, and {FEWEST_ROWS} target rows within their range."
        )
        self.notes_.append(Finding("doubtful", text))

    def _calibrate(
        self, Z: Floats, y: Floats, training: Any, calibration: Any, Z_target: Floats, seed: int
    ) -> Any:
        rows = Z[calibration], y[calibration]
        if self.delta is None:
            return self._calibrator(weight, seed).conformalize(*rows)
        pac = self._calibrator(None if self.ratio_name_ == "none" else weight, seed)
        if self.ratio_name_ == "known":
            pac.set_params(max_weight=weight(np.vstack([Z, Z_target])).max())
        if self.ratio_name_ != "too few":
            return pac.conformalize(*rows, Z_target, held_out=Z[training])
        return pac.set_params(max_weight=np.inf, method="ps-c").conformalize(*rows)  # trivial

    def _describe(self, X: Any) -> tuple[Floats, list[Column], list[support.Breach]]:
        check_is_fitted(self, "limits_")
        if count(X) == 0:
            raise ValueError("X must hold at least one row")
        columns = self.features_.read(X)
        with steady():
            Z, breaches = self._described(X, columns), support.breaches(self.limits_, columns)
        if self.weight_column is None:  # known weights say what such rows are worth
            Z[support.outside(breaches, len(Z)), -1] = np.inf
        return Z, columns, breaches

    def _described(self, X: Any, columns: list[Column]) -> Floats:
        matrix, w = self.design_.matrix(columns), np.ones(count(X))
        if self.ratio_ is not None:
            w = in_batches(self.ratio_.weights, matrix)
        elif self.weight_column is not None and (w := complete(X, self.weight_column)).min() < 0:
            raise ValueError(f"the weights in {self.weight_column!r} must not be negative")
        own = self.prediction_column
        return np.column_stack(
            [self.model_.predict(matrix) if own is None else complete(X, own), w]
        )

    def _check_settings(self) -> None:
        as_level(self.alpha)
        check_choice(self.model, "model", ["auto", *MOST_ROWS])
        check_choice(self.ratio, "ratio", ["auto", *ratios.CLASSIFIERS, "none"])
        if self.weight_column is not None and self.ratio != "auto":
            raise ValueError("weight_column and ratio cannot be used together")
        if self.prediction_column is not None and self.model != "auto":
            raise ValueError("prediction_column and model cannot be used together")

    def _estimates_ratio(self) -> bool:
        return self.weight_column is None and self.ratio != "none"

    def _level(self, alpha: Any) -> Any:
        if alpha is not None and self.delta is not None:
            raise ValueError("a PAC guarantee holds for the alpha of the fit alone: give no other")
        return self.alpha if alpha is None else alpha

    def _seed(self) -> int:
        if isinstance(self.random_state, int | np.integer):
            return int(self.random_state)
        return int(check_random_state(self.random_state).randint(2**31))

    # What regression and classification each supply.
    _responses: Callable[[Any, int], Floats]
    _calibrator: Callable[[Any, int], Any]
    _answers: Callable[..., Any]
    _holds: Callable[[Any, Any], Any]
    _sizes: Callable[[Any], Floats]
    _columns: Callable[[Floats, Any], dict[str, Any]]
