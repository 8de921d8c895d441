"""The numbers on which the verdict rests."""

from dataclasses import dataclass
from math import sqrt

import numpy as np
from scipy.stats import binomtest

from conformal_shift._auto.balance import Shift, measure_shift
from conformal_shift._auto.options import Options
from conformal_shift._auto.problem import Problem
from conformal_shift._auto.solution import Solution
from conformal_shift._tables.table import Mask
from conformal_shift._trust.diagnostics import Diagnostics, diagnose_weights


@dataclass(frozen=True)
class Coverage:
    """With an exact 95% interval, which takes the rows as independent."""

    rows: int
    share: float
    low: float
    high: float


@dataclass(frozen=True)
class Assessment:
    problem: Problem
    solution: Solution
    options: Options
    diagnostics: Diagnostics
    shifts: list[Shift]  # the largest first
    coverage: Coverage | None
    finite_coverage: Coverage | None
    unweighted_coverage: Coverage | None

    @property
    def noun(self) -> str:
        return "sets" if self.problem.response.classes else "intervals"

    @property
    def unbounded(self) -> str:
        return "hold every class" if self.problem.response.classes else "are infinite"

    def standard_error(self, target_rows: float = np.inf) -> float:
        """Of coverage: from the calibration rows, and from counting on so many target rows."""
        alpha, effective = self.options.alpha, self.diagnostics.effective_sample_size
        return sqrt(alpha * (1 - alpha) * (1 / effective + 1 / target_rows))


def assess(problem: Problem, solution: Solution, options: Options) -> Assessment:
    w, split, answers = solution.weights, solution.split, solution.weighted
    labelled_w, known = solution.counting_weights, ~np.isnan(problem.response.target)
    shifts = [measure_shift(f, labelled_w, ~answers.unbounded) for f in problem.features]
    return Assessment(
        problem,
        solution,
        options,
        diagnose_weights(w[split.calibration], w[split.target], options.alpha),
        sorted(shifts, key=lambda shift: -shift.gap),
        coverage_of(answers.covered[known]),
        coverage_of(answers.covered[known & ~answers.unbounded]),
        coverage_of(solution.unweighted.covered[known]),
    )


def coverage_of(covered: Mask) -> Coverage | None:
    if len(covered) == 0:
        return None
    low, high = binomtest(int(covered.sum()), len(covered)).proportion_ci()
    return Coverage(len(covered), float(covered.mean()), float(low), float(high))
