"""Whether to trust the result, in plain words."""

from collections.abc import Iterator
from math import ceil, log, sqrt
from typing import Literal

import numpy as np

from conformal_shift._tables.table import listing
from conformal_shift._trust.evidence import Evidence, Finding
from conformal_shift._trust.wording import percent

Verdict = Literal["good", "unverified", "doubtful", "bad"]
GRAVITY = ["bad", "doubtful", "note"]
MOST_NAMED = 3
SOME, MANY = 0.02, 0.5  # shares of the target's rows
FEWEST_ROWS = 20  # of each table, to say anything of a shift


def judge(found: Evidence) -> tuple[Verdict, list[Finding]]:
    """The findings come gravest first. Only the target's responses can make the verdict good."""
    checks = (_outside, _giveaways, _unbounded, _few_rows, _imbalance, _coverage)
    findings = [*(finding for check in checks for finding in check(found)), *found.notes]
    findings.sort(key=lambda finding: GRAVITY.index(finding.level))
    if findings and findings[0].level != "note":
        return findings[0].level, findings
    coverage = found.finite_coverage
    return "good" if coverage and coverage.low >= 1 - 2 * found.alpha else "unverified", findings


def headline(found: Evidence, verdict: Verdict) -> str:
    return {
        "good": f"The target's responses bear these {found.noun} out.",
        "unverified": f"These {found.noun} are unverified. The features and the weights passed "
        "their checks, but whether the response behaves alike in the target is not known. About "
        f"{ceil(10 / found.alpha):,} {'more ' * bool(found.coverage)}labelled target rows would "
        "settle it.",
        "doubtful": f"Use these {found.noun} with care.",
        "bad": f"Do not rely on these {found.noun}.",
    }[verdict]


def _by_share(share: float, text: str) -> Finding:
    return Finding("bad" if share >= MANY else "doubtful" if share >= SOME else "note", text)


def _outside(found: Evidence) -> Iterator[Finding]:
    if not found.breaches:
        return
    outside, worst = found.outside, found.breaches[:MOST_NAMED]
    where = " ".join(f"In {b.rows.sum():,} of them, {b.column!r} is {b.how}." for b in worst)
    refused = found.unbounded[outside].all()
    result = f"Their {found.noun} {found.trivial}" if refused else "They rest on the weights alone"
    yield _by_share(
        outside.mean(),
        f"{outside.sum():,} of {len(outside):,} target rows lie outside the labelled data. {where} "
        f"{result}. Only labelled rows like them can mend that.",
    )


def _giveaways(found: Evidence) -> Iterator[Finding]:
    names = [str(shift.target.name) for shift in found.shifts if shift.gives_table_away]
    if names and min(len(found.weights), len(found.test_weights)) >= FEWEST_ROWS:
        subject = "The column {} gives" if len(names) == 1 else "The columns {} each give"
        yield Finding(
            "bad",
            f"{subject.format(listing(names))} away which table a row came from. If that is an "
            "identifier or a date with no bearing on the response, leave it out (--exclude).",
        )


def _unbounded(found: Evidence) -> Iterator[Finding]:
    """Those that `_outside` has not explained."""
    if (found.unbounded & ~found.outside).mean() < SOME:
        return
    why = "those rows lie outside the labelled data, or where it is too thin to calibrate on"
    if found.pac:
        why = "the rows are too few for this PAC guarantee. Add rows, or raise alpha or delta"
    share = found.unbounded.mean()
    yield _by_share(share, f"{percent(share)} of the {found.noun} {found.trivial}: {why}.")


def _few_rows(found: Evidence) -> Iterator[Finding]:
    misses = found.effective_size * min(found.alpha, 1 - found.alpha)  # they set the threshold
    if misses < 5 and not found.pac and not found.unbounded.all():
        yield Finding(
            "bad" if misses < 1 else "doubtful",
            f"The effective sample size is only {found.effective_size:.0f}, so coverage may be off "
            f"by {200 * found.standard_error():.0f} points. More labelled rows like the target's "
            "would steady it.",
        )


def _imbalance(found: Evidence) -> Iterator[Finding]:
    if not (found.balancing and found.shifts) or found.unbounded.all():
        return
    # Kolmogorov's 0.1% point for all the columns together, at the effective sample size.
    point = sqrt(log(2000 * len(found.shifts)) / 2)
    noise = point * sqrt(1 / max(found.effective_size, 1) + 1 / np.sum(~found.unbounded))
    if names := [str(s.target.name) for s in found.shifts if s.weighted_gap > max(noise, 0.1)]:
        yield Finding(
            "doubtful",
            f"The weights do not undo the shift in {listing(names, MOST_NAMED)}, so coverage may "
            "fall short.",
        )


def _coverage(found: Evidence) -> Iterator[Finding]:
    if (coverage := found.coverage) is None:
        return
    goal = 1 - found.alpha
    shortfall = (goal - coverage.share) / found.standard_error(coverage.rows)
    # With many rows, a shortfall of no practical weight would pass any test of chance.
    if shortfall > 2 and coverage.high < goal and 1 - coverage.share > 1.1 * found.alpha:
        yield Finding(
            "bad" if shortfall > 3 and coverage.share < goal - 0.02 else "doubtful",
            f"The {found.noun} hold only {percent(coverage.share)} of the target's responses, "
            f"further below {percent(goal)} than chance explains. The response may depend on the "
            "features differently in the target, or the weights may be wrong.",
        )
