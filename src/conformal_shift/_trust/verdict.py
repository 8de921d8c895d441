"""Whether to trust the result, in plain words."""

from collections.abc import Iterator
from math import ceil
from typing import Literal

from scipy.stats import beta

from conformal_shift._tables.table import listing
from conformal_shift._trust.balance import noise
from conformal_shift._trust.evidence import Evidence, Finding
from conformal_shift._trust.wording import percent

Verdict = Literal["good", "unverified", "doubtful", "bad"]
GRAVITY = ["bad", "doubtful", "note"]
MOST_NAMED = 3
SOME, MANY = 0.02, 0.5  # shares of the target's rows
FEWEST_ROWS = 20  # of each table, to say anything of a shift


def judge(found: Evidence) -> tuple[Verdict, list[Finding]]:
    """The findings come gravest first. Only the target's responses can make the verdict good."""
    signs = [sign for check in (_outside, _giveaways, _imbalance) for sign in check(found)]
    if settled := _settled(found):  # signs of what might go wrong then count for little
        signs = [sign._replace(level="note") for sign in signs]
    facts = [fact for check in (_unbounded, _few_rows, _coverage) for fact in check(found)]
    findings = sorted([*facts, *signs, *found.notes], key=lambda f: GRAVITY.index(f.level))
    if findings and findings[0].level != "note":
        return findings[0].level, findings
    return "good" if settled else "unverified", findings


def _settled(found: Evidence) -> bool:
    """Whether target responses put the miss rate below twice alpha, with 97.5% confidence."""
    if n := found.target_rows:
        misses = max(int(found.alpha * (n + 1)), 1)
        if beta.ppf(0.975, misses, n + 1 - misses) <= 2 * found.alpha:
            return True
    return found.finite_coverage is not None and found.finite_coverage.low >= 1 - 2 * found.alpha


def headline(found: Evidence, verdict: Verdict) -> str:
    needed, known = ceil(10 / found.alpha), found.target_rows or found.coverage
    checked = "features and the weights" if found.target else "weights"
    return {
        "good": f"Responses from the target bear these {found.noun} out.",
        "unverified": f"These {found.noun} are unverified. The {checked} passed their checks, but "
        f"{'too few' if known else 'no'} target responses were there to check whether the response "
        f"behaves as in the labelled rows. About {needed:,} {'more ' * bool(known)}labelled target "
        "rows would settle it.",
        "doubtful": f"Use these {found.noun} with care.",
        "bad": f"Do not rely on these {found.noun}.",
    }[verdict]


def by_share(share: float, text: str) -> Finding:
    return Finding("bad" if share >= MANY else "doubtful" if share >= SOME else "note", text)


def _outside(found: Evidence) -> Iterator[Finding]:
    if not found.breaches:
        return
    outside, worst = found.outside, found.breaches[:MOST_NAMED]
    where = " ".join(f"In {b.rows.sum():,} of them, {b.column!r} is {b.how}." for b in worst)
    refused = found.unbounded[outside].sum()
    result = f"The {found.noun} of {refused:,} of them {found.trivial}. " * bool(refused)
    if found.target_rows:
        result = "The labelled target rows vouch for them on average."
    elif refused < outside.sum():
        result += f"The {'others' if refused else found.noun} assume that the model extrapolates."
    else:
        result += "Only labelled rows like them can mend that."
    text = f"{outside.sum():,} of {len(outside):,} target rows lie outside the labelled data."
    yield by_share(outside.mean(), f"{text} {where} {result}")


def _giveaways(found: Evidence) -> Iterator[Finding]:
    shifts = (shift for shift in found.shifts if shift.target.name not in found.dropped)
    names = [str(shift.target.name) for shift in shifts if shift.gives_table_away]
    if names and min(len(found.weights), len(found.test_weights)) >= FEWEST_ROWS:
        subject = "The column {} gives" if len(names) == 1 else "The columns {} each give"
        yield Finding(
            "bad",
            f"{subject.format(listing(names))} away which table a row came from. If that is an "
            "identifier or a date with no bearing on the response, leave it out (--exclude).",
        )


def _unbounded(found: Evidence) -> Iterator[Finding]:
    if found.unbounded.mean() < SOME:
        return
    why = "those rows lie outside the labelled data, or where it is too thin to calibrate on"
    if found.pac:
        why = "the rows are too few for this PAC guarantee. Add rows, or raise alpha or delta"
    share = found.unbounded.mean()
    yield by_share(share, f"{percent(share)} of the {found.noun} {found.trivial}: {why}.")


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
    if not (found.balancing and found.shifts) or found.unbounded.all() or found.target_rows:
        return
    most = noise(len(found.shifts), found.effective_size, (~found.unbounded).sum())
    shifts = (shift for shift in found.shifts if shift.target.name not in found.dropped)
    if names := [str(shift.target.name) for shift in shifts if shift.weighted_gap > most]:
        yield Finding(
            "doubtful",
            f"The weights do not undo the shift in {listing(names, MOST_NAMED)}, so coverage may "
            "fall short.",
        )


def _coverage(found: Evidence) -> Iterator[Finding]:
    """Trivial answers cannot miss, so they would hide the misses of the others."""
    if (coverage := found.finite_coverage) is None:
        return
    goal = 1 - found.alpha
    shortfall = (goal - coverage.share) / found.standard_error(coverage.rows)
    # With many rows, a shortfall of no practical weight would pass any test of chance.
    if shortfall > 2 and coverage.high < goal and 1 - coverage.share > 1.1 * found.alpha:
        which = found.noun + " that are not trivial" * bool(found.unbounded.any())
        yield Finding(
            "bad" if shortfall > 3 and coverage.share < goal - 0.02 else "doubtful",
            f"The {which} hold only {percent(coverage.share)} of the target's responses, "
            f"further below {percent(goal)} than chance explains. The response may depend on the "
            "features differently in the target, or the weights may be wrong.",
        )
