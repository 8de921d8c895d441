"""Whether to trust the result, in plain words."""

from collections.abc import Iterator
from dataclasses import dataclass
from math import sqrt
from typing import Literal, NamedTuple, get_args

import numpy as np

from conformal_shift._auto.assessment import Assessment
from conformal_shift._auto.ratios import FEWEST_ROWS
from conformal_shift._tables.table import listing
from conformal_shift._trust.wording import median, percent

Level = Literal["good", "doubtful", "bad"]
MOST_NAMED = 3
SOME, MANY = 0.02, 0.5  # shares of the target's rows


class Finding(NamedTuple):
    level: Level
    text: str


@dataclass(frozen=True)
class Verdict:
    level: Level
    headline: str
    findings: list[Finding]  # the gravest first


def judge(found: Assessment) -> Verdict:
    checks = (_outside, _giveaways, _unbounded, _few_rows, _imbalance, _coverage)
    findings = [finding for check in checks for finding in check(found)]
    findings.sort(key=lambda finding: -get_args(Level).index(finding.level))
    level = findings[0].level if findings else "good"
    these = "But for a few rows, these" if findings else "These"
    headlines = {
        "good": f"{these} {found.noun} passed every check that the data allow.",
        "doubtful": f"Use these {found.noun} with care.",
        "bad": f"Do not rely on these {found.noun}.",
    }
    return Verdict(level, headlines[level], findings)


def summary(found: Assessment) -> str:
    answers, goal = found.solution.weighted, percent(1 - found.options.alpha)
    text = f"The {found.noun} aim to hold {goal} of the target's responses. "
    if found.problem.response.classes:
        text += f"Their mean size is {answers.sizes.mean():.3g}."
    else:
        infinite = percent(answers.unbounded.mean())
        text += f"Their median length is {median(answers.sizes)}, and {infinite} are infinite."
    if (coverage := found.coverage) and not answers.unbounded.all():
        text += f" They hold {percent(coverage.share)} of the {coverage.rows:,} that are known."
    return text


def _outside(found: Assessment) -> Iterator[Finding]:
    outside = found.solution.outside
    if not outside.any():
        return
    worst = sorted(found.solution.breaches, key=lambda breach: -breach.rows.sum())[:MOST_NAMED]
    where = " ".join(f"In {b.rows.sum():,} of them, {b.column!r} is {b.how}." for b in worst)
    known = found.solution.ratio == "known"
    result = "They rest on your weights alone" if known else f"Their {found.noun} {found.unbounded}"
    share = outside.mean()
    yield Finding(
        "bad" if share >= MANY else "doubtful" if share >= SOME else "good",
        f"{outside.sum():,} of {len(outside):,} target rows lie outside the labelled data. {where} "
        f"{result}. Only labelled rows like them can mend that.",
    )


def _giveaways(found: Assessment) -> Iterator[Finding]:
    names = [shift.feature.name for shift in found.shifts if shift.gives_file_away]
    if names and min(found.problem.sizes) >= FEWEST_ROWS:
        subject = "The column {} gives" if len(names) == 1 else "The columns {} each give"
        yield Finding(
            "bad",
            f"{subject.format(listing(names))} away which file a row came from. If that is an "
            "identifier or a date with no bearing on the response, leave it out with --exclude.",
        )


def _unbounded(found: Assessment) -> Iterator[Finding]:
    """Those that `_outside` has not explained."""
    solution = found.solution
    unbounded = solution.weighted.unbounded
    if (unbounded & np.isfinite(solution.weights[solution.split.target])).mean() < SOME:
        return
    if found.options.delta is not None:
        why = "the rows are too few for this PAC guarantee. Add rows, or raise --alpha or --delta"
    else:
        why = "those rows lie outside the labelled data, or where it is too thin to calibrate on"
    yield Finding(
        "bad" if unbounded.mean() >= MANY else "doubtful",
        f"{percent(unbounded.mean())} of the {found.noun} {found.unbounded}: {why}.",
    )


def _few_rows(found: Assessment) -> Iterator[Finding]:
    if found.solution.weighted.unbounded.all():
        return
    if found.solution.ratio == "too few":
        yield Finding(
            "doubtful",
            f"The shift could not be estimated, so these are unweighted {found.noun}: that takes "
            f"{FEWEST_ROWS} labelled rows, and {FEWEST_ROWS} target rows within their range.",
        )
    effective = found.diagnostics.effective_sample_size
    misses = effective * min(found.options.alpha, 1 - found.options.alpha)  # they set the threshold
    if misses < 5 and found.options.delta is None:
        yield Finding(
            "bad" if misses < 1 else "doubtful",
            f"The effective sample size is only {effective:.0f}, so coverage may be off by "
            f"{200 * found.standard_error():.0f} points. More labelled rows like the target's "
            "would steady it.",
        )


def _imbalance(found: Assessment) -> Iterator[Finding]:
    answered = (~found.solution.weighted.unbounded).sum()
    if not answered or found.solution.ratio == "by class":
        return
    # Kolmogorov's 0.1% point, with the calibration rows' effective size.
    noise = 1.95 * sqrt(1 / found.diagnostics.effective_sample_size + 1 / answered)
    if names := [s.feature.name for s in found.shifts if s.weighted_gap > max(noise, 0.1)]:
        yield Finding(
            "doubtful",
            f"The weights do not undo the shift in {listing(names, MOST_NAMED)}, so coverage may "
            "fall short.",
        )


def _coverage(found: Assessment) -> Iterator[Finding]:
    if (coverage := found.coverage) is None:
        return
    goal = 1 - found.options.alpha
    shortfall = (goal - coverage.share) / found.standard_error(coverage.rows)
    # With many rows, a shortfall of no practical weight would pass any test of chance.
    if shortfall > 2 and coverage.high < goal and 1 - coverage.share > 1.1 * found.options.alpha:
        yield Finding(
            "bad" if shortfall > 3 and coverage.share < goal - 0.02 else "doubtful",
            f"The {found.noun} hold only {percent(coverage.share)} of the target's responses, "
            f"further below {percent(goal)} than chance explains. The response may depend on the "
            "features differently in the target, or the weights may be wrong.",
        )
