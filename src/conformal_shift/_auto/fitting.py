"""Which rows do which job, and all that an Auto estimator learns from them."""

from math import ceil
from typing import Any, NamedTuple

import numpy as np
from pandas.api.types import is_list_like

from conformal_shift._auto import groups as grouping
from conformal_shift._auto.bearing import Support
from conformal_shift._auto.features import Features, complete
from conformal_shift._auto.predictors import in_random_order
from conformal_shift._auto.ratios import Weighting
from conformal_shift._core.checks import Floats, as_level, check_enough
from conformal_shift._core.rows import as_frame, count, fingerprints
from conformal_shift._estimators.pac import SET_ASIDE
from conformal_shift._ratios.encoding import Design, Matrix
from conformal_shift._tables.frames import Column
from conformal_shift._tables.table import Rows, listing
from conformal_shift._trust.balance import measure_shift, noise
from conformal_shift._trust.evidence import Finding

MOST_TARGET_ROWS = 1_000  # calibrate; further labelled target rows fit the models instead
MOST_SAMPLED = 20_000


class Sample(NamedTuple):
    """Rows as they were read, as the models take them, and as the models describe them."""

    columns: list[Column]
    X: Matrix
    own: Any  # the user's predictions and known weights, or None
    known: Any
    Z: Any = None  # the predictor's description, and last the weight
    raw_weights: Any = None

    def take(self, rows: Any) -> "Sample":
        arrays: Any = (None if array is None else array[rows] for array in self[1:])
        return Sample([column.take(rows) for column in self.columns], *arrays)


class Fit:
    def __init__(self, settings: Any, X: Any, seed: int, groups: Any) -> None:
        self.group_column = None if is_list_like(groups) else groups
        self.given = settings.prediction_column, settings.weight_column
        self.features = Features(X, settings.categorical, settings.weight_column, self.group_column)
        self.design, self.notes = Design(self.features.read(X)), list(self.features.notes)
        self.seed, self.alpha = seed, min(np.atleast_1d(settings.alpha).tolist())
        self.splits = settings.delta is not None or self.given != (None, None)
        self.target_rows = 0

    def run(self, model: Any, X: Any, y: Any, X_target: Any, few: Any, groups: Any) -> None:
        rng, labelled = np.random.default_rng(self.seed), self._read(X)
        target = labelled.take([]) if X_target is None else self._read(X_target)
        y, *y_all = model._responses((X, y), *([few] if few else []))
        groups = self._groups(model, X, labelled, y, target, groups)
        self.support = Support(labelled.columns, target.columns, self.alpha)
        if few:
            few, y_few, more = self._divide(few[0], y_all[0], labelled, y, rng)
        training, calibration = self._split(model, groups, X_target is not None, rng)
        rows = labelled.take(training), y[training], groups[training]
        if few:
            rows = _with_more(*rows, *more)
        self.predictor = model._predictor(*rows, self.design.categorical, self.seed)
        if not self.splits:
            self.support.weigh(self.predictor, rows[0].X, rows[1], labelled.columns, target.columns)
            calibration = self.predictor.rows[self.predictor.rows < len(y)]
        self._weigh(model, labelled, target, groups, training, X_target is not None, rng)

        self.calibration = self._described(labelled.take(calibration), held_out=not self.splits)
        self.y, self.groups = model._scaled(y[calibration], self.predictor), groups[calibration]
        if not self.calibration.raw_weights.any():
            raise ValueError(f"the weights in {self.given[1]!r} are 0 in every calibration row")
        if not self.splits:
            self.weighting.limit(self.calibration.raw_weights, self.alpha)
            self.calibration.Z[:, -1] = np.minimum(self.calibration.Z[:, -1], self.weighting.cap)
        if few:
            self._calibrate_on_target(model, few, y_few, target, rng)
        else:
            self.notes += self.support.notes
            self._keep_target(model, labelled, target, training)

    def sample(self, X: Any) -> Sample:
        rows = self._described(self._read(X))
        if self.given[1] is None and not self.target_rows:  # known weights say what rows are worth
            rows.Z[self.support.refused(rows.columns), -1] = np.inf
        return rows

    def _read(self, X: Any) -> Sample:
        own, known = (None if name is None else complete(X, name) for name in self.given)
        if known is not None and (known < 0).any():
            raise ValueError(f"the weights in {self.given[1]!r} must not be negative")
        columns = self.features.read(X)
        return Sample(columns, self.design.matrix(columns), own, known)

    def _described(self, rows: Sample, held_out: bool = False) -> Sample:
        X = self.support.clipped(rows.X)
        Z = self.predictor.held_out[: len(X)] if held_out else self.predictor.describe(X, rows.own)
        w = self.weighting.weights(X) if rows.known is None else rows.known
        return rows._replace(
            Z=np.column_stack([Z, np.minimum(w, self.weighting.test_cap)]), raw_weights=w
        )

    def _groups(
        self, model: Any, X: Any, rows: Sample, y: Floats, target: Sample, given: Any
    ) -> Rows:
        found = [grouping.copies(rows.X, y)]
        if (repeats := len(y) - 1 - found[0].max()) > len(y) / 20:
            text = f"{repeats:,} labelled rows repeat another, and were kept together with it."
            self.notes.append(Finding("note", text))
        if given is not None:
            labels = given if self.group_column is None else self._group_labels(X, needed=True)
            return grouping.joined(*found, grouping.codes_of(labels, len(y)))
        single = np.unique(found[0], return_index=True)[1]
        columns = [column.take(single) for column in rows.columns]
        if suspect := grouping.undeclared(
            columns, target.columns, y[single], len(model.classes_) > 0
        ):
            found.append(suspect[1][found[0]])
            text = (
                f"Labelled rows with the same {suspect[0].name!r} have similar responses, and the "
                f"target's values are new, so such rows were kept together. {grouping.ADVICE}"
            )
            self.notes.append(Finding("note", text))
        groups = grouping.joined(*found)
        self.notes += grouping.near_copies(rows.X, target.X, groups)
        return groups

    def _group_labels(self, X: Any, needed: bool = False) -> Any:
        if self.group_column in (frame := as_frame(X)):
            return frame[self.group_column]
        if needed:
            raise ValueError(f"groups names {self.group_column!r}, which is no column of X")
        return np.arange(len(frame))

    def _split(self, model: Any, groups: Rows, shifted: bool, rng: Any) -> tuple[Rows, Rows]:
        """The rows that fit, and those that calibrate. Cross-fitted, all do both."""
        self.estimates = shifted and self.given[1] is None and model.shift == "covariate"
        self.estimates &= model.ratio != "none"
        self.apart = model.delta is not None and self.estimates  # a bound counts no row a ratio saw
        learns = self.given[0] is None or model.score_type not in ("auto", "absolute")
        share = 0 if not self.splits else 0.5 if learns else SET_ASIDE * self.apart
        if not self.target_rows:
            check_enough(len(groups), share, self.alpha)
        rows, fits = np.arange(len(groups)), in_random_order(groups, rng) < share
        training, calibration = (rows[fits], rows[~fits]) if self.splits else (rows, rows)
        if len(calibration) == 0 or (learns and len(np.unique(groups[training])) < 2):
            raise ValueError(
                f"the labelled rows form {groups.max() + 1} groups, which are too few to fit on "
                "some and calibrate on others"
            )
        return training, calibration

    def _weigh(
        self,
        model: Any,
        rows: Sample,
        target: Sample,
        groups: Rows,
        training: Rows,
        shifted: bool,
        rng: Any,
    ) -> None:
        """Rows that get no answer have no finite ratio, so it is fitted without them."""
        kept = np.array([column.name not in self.support.dropped for column in rows.columns])
        self.weighting = Weighting("none" if self.given[1] is None else "known", kept)
        self.counted = np.flatnonzero(
            ~self.support.refused(target.columns) | (rows.known is not None)
        )
        if not self.estimates:
            return
        source, inside = np.arange(len(groups)), self.counted
        if self.apart:
            source = training
            inside, self.counted = np.split(rng.permutation(inside), [int(SET_ASIDE * len(inside))])
        samples = rows.X[source], self.support.clipped(target.X[inside])
        self.weighting.estimate(
            model.ratio, *samples, groups[source], self.design.categorical, self.seed
        )

    def _keep_target(self, model: Any, labelled: Sample, target: Sample, training: Rows) -> None:
        """What a PAC bound or an estimate of the classes' shares needs beside the calibration."""
        self.Z_target = self.Z_aside = self.calibration.Z[:0]
        if (model.delta is not None or model.shift == "label") and len(self.counted):
            self.Z_target = self._described(target.take(self.counted)).Z
        if self.apart:
            self.Z_aside = self.weighting.weights(labelled.X[training])[:, None]
        if labelled.known is not None:
            self.largest_weight = np.append(labelled.known, target.known).max()
        model._settle()

    def _divide(
        self, X: Any, y: Floats, source: Sample, y_source: Floats, rng: Any
    ) -> tuple[Any, ...]:
        """The labelled target rows that calibrate, one of each group; and those that fit."""
        rows = self._read(X)
        # So few rows cannot tell how common their values are; the source can.
        pooled = np.vstack([rows.X, source.X[:MOST_SAMPLED]]), np.append(y, y_source[:MOST_SAMPLED])
        groups = grouping.joined(
            grouping.copies(*pooled)[: len(y)], grouping.codes_of(self._group_labels(X), count(X))
        )
        order = rng.permutation(len(y))
        chosen = rng.permutation(order[np.unique(groups[order], return_index=True)[1]])
        if len(chosen) < (needed := ceil(1 / as_level(self.alpha)) - 1):
            raise ValueError(
                f"too few labelled target rows for alpha {self.alpha:g}: there are {len(chosen):,}"
                f"{' independent ones' * (len(chosen) < len(y))}, and {needed:,} are needed"
            )
        chosen = chosen[: max(MOST_TARGET_ROWS, 10 * needed)]
        self.target_rows, rest = len(chosen), ~np.isin(groups, groups[chosen])
        theirs, ours = (
            fingerprints(np.column_stack(p)) for p in [(source.X, y_source), (rows.X, y)]
        )
        if np.isin(ours, theirs).mean() > 0.1 + 1.5 * (1 - len(np.unique(theirs)) / len(theirs)):
            text = (
                "Labelled target rows are in the labelled table too, so coverage will fall short."
            )
            self.notes.append(Finding("bad", f"{text} Keep each row in just one of them."))
        return rows.take(chosen), y[chosen], (rows.take(rest), y[rest], groups[rest])

    def _calibrate_on_target(
        self, model: Any, few: Sample, y: Floats, target: Sample, rng: Any
    ) -> None:
        if rows := len(target.X):
            pairs = zip(few.columns, target.columns, strict=True)
            known = [p for p in pairs if p[0].kind != "category" and np.isfinite(p[0].values).any()]
            gaps = {
                p[0].name: measure_shift(*p, np.ones(len(y)), np.ones(rows, bool)).gap
                for p in known
            }
            if names := [str(n) for n, gap in gaps.items() if gap > noise(len(gaps), len(y), rows)]:
                text = f"The labelled target rows differ from the target in {listing(names, 3)}."
                self.notes.append(
                    Finding("doubtful", f"{text} They must be drawn from it at random.")
                )
        others = (
            self._described(target.take(rng.permutation(rows)[:MOST_SAMPLED])) if rows else None
        )
        model._correct(self._described(few), y, others)


def _with_more(
    rows: Sample, y: Floats, groups: Rows, more: Sample, y_more: Floats, theirs: Rows
) -> tuple[Sample, Floats, Rows]:
    own = None if rows.own is None else np.append(rows.own, more.own)
    both = rows._replace(X=np.vstack([rows.X, more.X]), own=own)
    return both, np.append(y, y_more), np.append(groups, theirs + groups.max(initial=0) + 1)
