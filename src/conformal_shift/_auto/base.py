"""What the two Auto estimators share: from DataFrames to answers, and whether to trust them."""

import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, Self

import numpy as np
from scipy.stats import betabinom
from sklearn.base import BaseEstimator, clone
from sklearn.utils import check_random_state
from sklearn.utils.validation import check_is_fitted
from threadpoolctl import threadpool_limits

from conformal_shift._auto import ratios
from conformal_shift._auto.fitting import Fit, Sample
from conformal_shift._auto.guarantees import guarantee
from conformal_shift._auto.models import MOST_ROWS
from conformal_shift._core.checks import Floats, as_level, check_choice
from conformal_shift._core.intervals import level_suffix
from conformal_shift._core.rows import count, hits
from conformal_shift._core.weights import effective_sample_size
from conformal_shift._estimators.base import check_levels, for_each_level
from conformal_shift._trust import support
from conformal_shift._trust.diagnostics import Diagnostics, diagnostics_of
from conformal_shift._trust.evidence import Evidence, Finding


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
    Warnings are recorded, not filtered, since scikit-learn resets the filters in each thread.
    """
    with threadpool_limits(1), warnings.catch_warnings(record=True):
        yield


class AutoConformal(BaseEstimator):
    alpha: Any
    model: str
    ratio: str
    delta: float | None
    categorical: Sequence[Any]
    weight_column: Any
    prediction_column: Any = None
    shift = "covariate"
    random_state: Any
    classes_: Any = ()
    fit_: Fit

    # What regression and classification each supply.
    _responses: Callable[..., list[Floats]]
    _predictor: Callable[..., Any]
    _estimator: Callable[[float, Any], Any]
    _scaled: Callable[[Floats, Any], Floats]
    _correct: Callable[..., None]
    _answers: Callable[..., Any]
    _held_by_source: Callable[[Any, Floats, Floats], Any]
    _holds: Callable[[Any, Any], Any]
    _sizes: Callable[[Any], Floats]
    _columns: Callable[[Any], dict[str, Any]]
    _predictions: Callable[[Sample], Any]

    def fit(
        self, X: Any, y: Any, X_target: Any = None, target_labelled: Any = None, groups: Any = None
    ) -> Self:
        """Fit and calibrate on the labelled rows, for rows like the unlabelled `X_target`.

        `target_labelled` is (X, y) of rows drawn at random from the target. `groups` is a column of
        X, or a label for each row: rows of one group stay together in every split and fold.
        """
        fresh = clone(self)  # so that a failure changes nothing
        fresh._check_settings(target_labelled)
        seed = self.random_state
        if not isinstance(seed, int | np.integer):
            seed = check_random_state(seed).randint(2**31)
        with steady():
            fresh.fit_ = Fit(fresh, X, int(seed), groups)
            fresh.fit_.run(fresh, X, y, X_target, target_labelled, groups)
        fresh.guarantee_, fresh.choices_ = guarantee(fresh.fit_, self.delta), fresh._choices()
        names = fresh.fit_.features.names
        self.__dict__.update(vars(fresh), n_features_in_=len(names))
        if all(isinstance(name, str) for name in names):
            self.feature_names_in_ = names
        return self

    def predict(self, X: Any) -> Any:
        """The predictions, or the likeliest classes."""
        with steady():
            return self._predictions(self._sample(X))

    def weights(self, X: Any) -> Floats:
        """The weight of each row; infinite where its answer is trivial for lying outside."""
        with steady():
            return self._evidence(self._sample(X), self.fit_.alpha)["test_weights"]

    def diagnose(self, X: Any, alpha: Any = None, y: Any = None) -> Diagnostics:
        """Whether to trust the answers for the rows X. Of several levels, the least alpha counts.

        `y` holds their responses, with NaN or None where unknown.
        """
        with steady():
            rows, levels = self._sample(X), np.atleast_1d(self._levels(alpha)).tolist()
            answers = {level: self._answers(rows, level) for level in levels}
            level, table = min(levels), {"prediction": self._predictions(rows)}
            plain = self._answers(rows, level, weighted=False)
            known = self._evidence(rows, level)
        for each, found in answers.items():
            suffix = level_suffix(each) * (len(levels) > 1)
            table |= {name + suffix: values for name, values in self._columns(found).items()}

        def covered(found: Any) -> Floats:
            return hits(y, len(rows.Z), lambda y: self._holds(found, y))

        return diagnostics_of(
            Evidence(
                level,
                covered=covered(answers[level]),
                levels={each: (covered(a), self._sizes(a)) for each, a in answers.items()},
                plain=(covered(plain), self._sizes(plain)),
                noun="sets" if len(self.classes_) else "intervals",
                target=rows.columns,
                breaches=support.breaches(self.fit_.support.limits, rows.columns),
                dropped=self.fit_.support.dropped,
                notes=[*self.fit_.notes, *self._notes(rows, y)],
                table=table | {"weight": known["test_weights"]},
                **known,
            )
        )

    def _choices(self) -> dict[str, Any]:
        fit, blend = self.fit_, self.fit_.predictor.blend
        return {
            "models": dict(zip(blend.names, blend.shares.tolist(), strict=True)) if blend else {},
            "weights": "unused" if fit.target_rows else fit.weighting.name,
            "columns_left_out_of_weights": fit.support.dropped,
        }

    def _evidence(self, rows: Sample, alpha: float) -> dict[str, Any]:
        fit, n = self.fit_, len(rows.Z)
        if fit.target_rows:
            return {
                "calibration": fit.calibration.columns,
                "weights": np.ones(len(fit.y)),
                "test_weights": np.ones(n),
                "unbounded": np.full(n, as_level(alpha) * (fit.target_rows + 1) < 1),
                "target_rows": fit.target_rows,
            }
        calibrator, refused = self._calibrator(alpha), np.isinf(weight(rows.Z))
        known = calibrator._evidence(rows.Z, alpha)
        return known | {
            "weights": known["weights"] if self.shift == "label" else weight(fit.calibration.Z),
            "calibration": fit.calibration.columns,
            "groups": fit.groups,
            "unbounded": known["unbounded"] | refused,
            "test_weights": np.where(refused, np.inf, known["test_weights"]),
        }

    def _notes(self, rows: Sample, y: Any) -> Iterator[Any]:
        if not self.fit_.target_rows:
            yield from self.fit_.weighting.findings(
                rows.raw_weights, min(np.atleast_1d(self.alpha))
            )

    def _calibrator(self, alpha: float, weighted: bool = True) -> Any:
        """One of the public estimators, calibrated on the described rows."""
        fit, name = self.fit_, self.fit_.weighting.name
        model = self._estimator(alpha, weight if weighted and name != "none" else None)
        model.set_params(random_state=fit.seed)
        if self.delta is None or model.density_ratio is None:
            return model.conformalize(fit.calibration.Z, fit.y)
        if name == "too few":  # nothing bounds the weights, so the answers are trivial
            return model.set_params(max_weight=np.inf, method="ps-c").conformalize(
                fit.calibration.Z, fit.y
            )
        model.set_params(max_weight=fit.largest_weight if name == "known" else None)
        return model.conformalize(fit.calibration.Z, fit.y, fit.Z_target, held_out=fit.Z_aside)

    def _settle(self) -> None:
        """Make any choice that needs the calibration rows and the target's."""

    def _report_change(self, few: Sample, y: Floats, *p_values: float) -> None:
        """Test whether the source's calibration would have served the labelled target rows."""
        alpha, n = self.fit_.alpha, len(y)
        held = int(self._held_by_source(self._calibrator(alpha), few.Z, y).sum())
        # A threshold from few calibration rows is itself noisy, and the test allows for that.
        size = effective_sample_size(weight(self.fit_.calibration.Z))
        misses = betabinom(n, alpha * size, (1 - alpha) * size)
        tails = misses.sf(n - held - 1), misses.cdf(n - held)
        p = self.change_p_value_ = min(1.0, (1 + len(p_values)) * min(2 * min(tails), *p_values, 1))
        if p < 0.01:
            text = (
                f"The response depends on the features differently in the target (p = {p:.1g}): "
                f"calibrated on the source, {held:,} of the {n:,} labelled target rows would be "
                "covered. The answers were corrected and calibrated on those rows."
            )
            self.fit_.notes.append(Finding("note", text))

    def _each_level(self, X: Any, alpha: Any) -> Any:
        with steady():
            rows = self._sample(X)
            return for_each_level(self._levels(alpha), lambda level: self._answers(rows, level))

    def _sample(self, X: Any) -> Sample:
        check_is_fitted(self, "fit_")
        if count(X) == 0:
            raise ValueError("X must hold at least one row")
        return self.fit_.sample(X)

    def _levels(self, alpha: Any) -> Any:
        check_levels(levels := self.alpha if alpha is None else alpha)
        if np.size(levels) == 0:
            raise ValueError("alpha must hold at least one level")
        return levels

    def _check_settings(self, target_labelled: Any) -> None:
        self._levels(None)
        if self.delta is not None:
            as_level(self.delta, "delta")
        check_choice(self.model, "model", ["auto", *MOST_ROWS])
        check_choice(self.ratio, "ratio", ["auto", *ratios.CLASSIFIERS, "none"])
        clashes = {
            "weight_column and ratio": self.weight_column is not None and self.ratio != "auto",
            "prediction_column and model": self.prediction_column is not None
            and self.model != "auto",
            "target_labelled and delta": target_labelled is not None and self.delta is not None,
            "target_labelled and weight_column": target_labelled is not None
            and self.weight_column is not None,
        }
        for pair in filter(clashes.get, clashes):
            raise ValueError(f"{pair} cannot be used together")
        if target_labelled is not None and not (
            isinstance(target_labelled, tuple | list) and len(target_labelled) == 2
        ):
            raise ValueError("target_labelled must be a pair: (X, y)")
