"""The numbers on which a verdict rests."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from math import sqrt
from typing import Any, Literal, NamedTuple

import numpy as np
from scipy.stats import binomtest

from conformal_shift._core.checks import Floats
from conformal_shift._core.weights import effective_sample_size
from conformal_shift._tables.frames import Column
from conformal_shift._tables.table import Mask
from conformal_shift._trust import support
from conformal_shift._trust.balance import Shift, measure_shift


class Finding(NamedTuple):
    level: Literal["note", "doubtful", "bad"]
    text: str


class Coverage(NamedTuple):
    """With an exact 95% interval, which takes the rows as independent."""

    rows: int
    share: float
    low: float
    high: float


def coverage_of(covered: Floats) -> Coverage | None:
    if len(known := covered[~np.isnan(covered)]) == 0:
        return None
    low, high = binomtest(int(known.sum()), len(known)).proportion_ci()
    return Coverage(len(known), float(known.mean()), float(low), float(high))


@dataclass(frozen=True)
class Evidence:
    alpha: float
    weights: Floats  # of the calibration rows
    test_weights: Floats
    unbounded: Mask  # the target rows whose answer is trivial
    covered: Floats  # 1 or 0; NaN where the response is unknown
    noun: Literal["intervals", "sets"] = "intervals"
    calibration: Sequence[Column] = ()
    target: Sequence[Column] = ()
    breaches: Sequence[support.Breach] | None = None  # None without source rows
    pac: bool = False
    balancing: bool = True  # whether the weights should make the tables alike
    notes: Sequence[Finding] = ()
    table: Mapping[str, Any] = field(default_factory=dict)  # the answers, by column
    levels: Mapping[float, tuple[Floats, Floats]] = field(default_factory=dict)  # (covered, sizes)
    plain: Any = None  # the same pair for answers that ignore the shift
    groups: Any = None  # of the calibration rows
    dropped: Sequence[Any] = ()  # columns that the weights leave out
    target_rows: int = 0  # the labelled target rows that calibrate in the source's place

    @property
    def trivial(self) -> str:
        return "are infinite" if self.noun == "intervals" else "hold every class"

    @cached_property
    def outside(self) -> Mask:
        return support.outside(self.breaches or (), len(self.test_weights))

    @cached_property
    def effective_size(self) -> float:
        if self.target_rows or not self.weights.any():
            return float(self.target_rows)
        totals: Any = (
            self.weights if self.groups is None else np.bincount(self.groups, self.weights)
        )
        return effective_sample_size(totals)

    @cached_property
    def shifts(self) -> list[Shift]:
        """The largest first."""
        pairs = zip(self.calibration, self.target, strict=True)
        known = [pair for pair in pairs if np.isfinite(pair[0].values).any()]
        found = (measure_shift(*pair, self.weights, ~self.unbounded) for pair in known)
        return sorted(found, key=lambda shift: -shift.gap)

    @cached_property
    def coverage(self) -> Coverage | None:
        return coverage_of(self.covered)

    @cached_property
    def finite_coverage(self) -> Coverage | None:
        return coverage_of(self.covered[~self.unbounded])

    @cached_property
    def cautions(self) -> Any:
        """For each target row, why its answer is in doubt; or an empty text."""
        reasons = np.where(self.unbounded, "too few labelled rows are like it", "").astype(object)
        for breach in reversed(self.breaches or ()):
            reasons[breach.rows] = f"outside: {breach.column} is {breach.how}"
        if len(self.target) > 1:
            reasons[np.logical_and.reduce([column.missing for column in self.target])] = (
                "every feature is missing"
            )
        return reasons

    def standard_error(self, target_rows: float = np.inf) -> float:
        """Of coverage: from the calibration rows, and from counting on so many target rows."""
        variance = self.alpha * (1 - self.alpha)
        return sqrt(variance * (1 / max(self.effective_size, 1) + 1 / target_rows))
