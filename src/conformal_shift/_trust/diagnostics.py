"""What `diagnose` returns."""

from dataclasses import dataclass, field
from math import nan
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy import sparse

from conformal_shift._core.checks import Floats, as_test_weights, as_vector, as_weights
from conformal_shift._core.rows import count
from conformal_shift._core.threshold import conformal_threshold
from conformal_shift._tables.frames import read_columns, read_like
from conformal_shift._trust import support
from conformal_shift._trust.evidence import Evidence
from conformal_shift._trust.verdict import Verdict, headline, judge

MOST_VALUES = 30
MOST_DENSE_CELLS = 50_000_000


@dataclass(frozen=True)
class Diagnostics:
    """What `diagnose_weights` and the estimators' `diagnose` return.

    Attributes:
        effective_sample_size: (sum w)^2 / sum w^2. Coverage varies from one calibration to the
            next about as it would with this many unshifted rows.
        largest_weight_share: The heaviest calibration row's share of the total weight. Near or
            above alpha, one row decides the threshold.
        infinite_share: The share of test rows whose interval is infinite, or whose set holds
            every label, because too little calibration weight stands behind them.
        separability: The chance that a test row outweighs a calibration row (the AUC). It is 0.5
            when the weights see no shift. Near 1, the samples hardly overlap, or the ratio is
            overfitted.
        verdict: "bad", "doubtful", "unverified" or, only given the target's responses, "good".
        headline: The verdict as a sentence.
        warnings: What was found, the gravest first.
        outside_share: The share of test rows that lie outside the source in some column; NaN if
            no source rows are held.
        coverage: The share of the given responses that are covered; NaN without any.
        coverage_of_finite: The same without the infinite intervals, which cannot miss.
    """

    effective_sample_size: float
    largest_weight_share: float
    infinite_share: float
    separability: float
    verdict: Verdict = field(default="unverified", compare=False)
    headline: str = field(default="", compare=False, repr=False)
    warnings: tuple[str, ...] = field(default=(), compare=False)
    outside_share: float = field(default=nan, compare=False)
    coverage: float = field(default=nan, compare=False)
    coverage_of_finite: float = field(default=nan, compare=False)

    def table(self) -> pd.DataFrame:
        """A row for each test row. From the Auto estimators, the columns that `predict` adds.

        If any row is outside or unusable, the column `caution` says why.
        """
        found = self._evidence
        table = pd.DataFrame(found.table or {"weight": found.test_weights})
        return table.assign(caution=found.cautions) if (found.cautions != "").any() else table

    def by(self, values: Any) -> pd.DataFrame:
        """Coverage and size among the test rows of each value, or each fifth of many numbers."""
        found, values = self._evidence, pd.Series(values).reset_index(drop=True)
        if len(values) != len(found.covered):
            raise ValueError(f"by has {len(values):,} values for {len(found.covered):,} rows")
        if values.dtype.kind in "iufM" and values.nunique() > MOST_VALUES:
            values = pd.qcut(values, 5, duplicates="drop", precision=6)
        sizes = found.levels[found.alpha][1] if found.levels else nan
        finite = np.where(found.unbounded, nan, found.covered)
        rows = pd.DataFrame(
            {"hit": found.covered, "finite": finite, "size": sizes, "trivial": found.unbounded}
        )
        return rows.groupby(values, observed=True, dropna=False).agg(
            rows=("hit", "size"),
            known=("hit", "count"),
            coverage=("hit", "mean"),
            coverage_of_finite=("finite", "mean"),
            median_size=("size", "median"),
            infinite_share=("trivial", "mean"),
        )

    @property
    def _evidence(self) -> Evidence:
        return vars(self)["evidence"]  # no field, so that `asdict` stays a few plain values


def diagnostics_of(found: Evidence) -> Diagnostics:
    verdict, findings = judge(found)
    shares: Any = (c.share if c else nan for c in (found.coverage, found.finite_coverage))
    w = np.ones(found.target_rows) if found.target_rows else found.weights
    result = Diagnostics(
        found.effective_size,
        float(1 / (w / w.max()).sum()) if w.any() else nan,
        float(found.unbounded.mean()),
        _chance_above(found.test_weights, np.sort(found.weights)),
        verdict,
        headline(found, verdict),
        tuple(finding.text for finding in findings),
        nan if found.breaches is None else float(found.outside.mean()),
        *shares,
    )
    vars(result)["evidence"] = found
    return result


def diagnosis(source: Any, X: Any, alpha: float, **known: Any) -> Diagnostics:
    """For the rows X, against the calibration rows `source`; `known` is the rest of `Evidence`."""
    if count(X) == 0:
        raise ValueError("X must hold at least one row")
    if source is not None and not any(map(_too_wide, (source, X))):
        calibration = read_columns(source)
        target = read_like(X, calibration)
        breaches = support.breaches(support.limits(calibration, target, alpha), target)
        known |= {"calibration": calibration, "target": target, "breaches": breaches}
    return diagnostics_of(Evidence(alpha, **known))


def _too_wide(X: Any) -> bool:
    return sparse.issparse(X) and X.shape[0] * X.shape[1] > MOST_DENSE_CELLS


def diagnose_weights(weights: ArrayLike, test_weights: ArrayLike, alpha: float) -> Diagnostics:
    """Judge the weights of the calibration rows and of the test rows.

    Guarantee: none. These numbers can show that weights are unusable, not that they are right.

    Assumptions: both sets of weights are on one scale. No diagnostic can tell from unlabelled
    rows whether the law of Y given X has changed.

    Examples:
        >>> found = diagnose_weights([7, 1, 1, 1], test_weights=[1, 4], alpha=0.25)
        >>> round(found.effective_sample_size, 2), found.infinite_share, found.verdict
        (1.92, 0.5, 'bad')
    """
    weights = as_weights(weights)
    test_weights = as_test_weights(as_vector(test_weights, "test_weights"))
    if len(weights) == 0 or len(test_weights) == 0:
        raise ValueError("weights and test_weights must not be empty")
    unbounded = np.isinf(conformal_threshold(np.zeros(len(weights)), alpha, weights, test_weights))
    unknown = np.full(len(test_weights), nan)
    return diagnostics_of(Evidence(float(alpha), weights, test_weights, unbounded, unknown))


def _chance_above(values: Floats, ordered: Floats) -> float:
    below, up_to = np.searchsorted(ordered, values), np.searchsorted(ordered, values, "right")
    return float((below + up_to).mean() / 2 / len(ordered))  # a tie counts half
