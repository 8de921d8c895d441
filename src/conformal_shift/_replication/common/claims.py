"""Claims, and the one rule that turns a claim and our trials into a verdict."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from math import hypot, isfinite, sqrt
from typing import Any, Literal

import pandas as pd

from conformal_shift._replication.common.summary import Estimate, mean, median

VERDICTS = ("replicated", "differs", "underpowered", "not run")
STANDARD_ERRORS = 4  # a right implementation misses one claim in 16,000
FEWEST_TO_DIFFER = 100  # with fewer trials, the standard error is itself too rough

Estimator = Callable[[pd.DataFrame], Estimate]
Basis = Literal[
    "printed",  # a number that the authors printed
    "figure",  # a number read from their figure
    "authors' code",  # a number that they saved with their code
    "rerun",  # a number that their code gave when we ran it
    "theorem",  # a bound or a law that is proved
    "qualitative",  # a statement in words, which we turned into a comparison
    "ours",  # our own expectation, not the paper's
]


class NotRun(Exception):
    """The trials hold nothing on this claim."""


@dataclass(frozen=True)
class Finding:
    """Something that the paper does not say. Each {field} of the text is estimated from trials."""

    study: str
    text: str
    numbers: Mapping[str, Estimator]


@dataclass(frozen=True)
class Claim:
    """Read in order: these words say that ours stands in this relation to the published value."""

    claim: str
    ours: Estimator
    relation: Literal["=", "<=", ">=", "<", ">"] = "="
    published: float = 0
    _: KW_ONLY
    study: str
    source: str
    basis: Basis
    full_trials: int  # a run with fewer never says "replicated"
    published_error: float = 0.0  # their Monte Carlo standard error
    published_trials: int | None = None  # if that is unknown: ours, scaled to this many trials
    resolution: float = 0.0  # what rounding, or reading a figure, leaves open
    note: str = ""
    second_hand: bool = False  # quoted by others, or resting on a plot that we never saw
    reason: str | Finding = "We know of no cause."  # the likely one, shown if the claim differs


@dataclass(frozen=True, kw_only=True)
class Paper:
    title: str
    citation: str
    claims: Sequence[Claim]
    links: Mapping[str, str] = field(default_factory=dict)  # by each paper's own title
    terms: Mapping[str, str] = field(default_factory=dict)  # what arms' names and acronyms mean
    departures: Sequence[str] = ()
    findings: Sequence[Finding] = ()
    # For each study, the settings that its claims and findings are about: values, or ranges.
    assumes: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)


def select(trials: pd.DataFrame, **where: Any) -> pd.DataFrame:
    for column, value in where.items():
        trials = trials[trials[column] == value]
        if trials.empty:
            raise NotRun(f"no trials with {column} = {value}")
    return trials


def mean_of(column: str, **where: Any) -> Estimator:
    return lambda trials: mean(select(trials, **where)[column])


def median_of(column: str, **where: Any) -> Estimator:
    return lambda trials: median(select(trials, **where)[column])


def largest_of(column: str, **where: Any) -> Estimator:
    """For a claim about every trial, which gets no allowance for Monte Carlo error."""
    return lambda trials: Estimate((x := select(trials, **where)[column]).max(), 0.0, len(x))


def mean_difference(column: str, arm: str, other: str, **where: Any) -> Estimator:
    """Of one arm less another, paired by trial."""

    def estimate(trials: pd.DataFrame) -> Estimate:
        first, second = (select(trials, arm=a, **where)[column].to_numpy() for a in (arm, other))
        return mean(first - second)

    return estimate


def tolerance(claim: Claim, ours: Estimate) -> float:
    theirs = claim.published_error
    if claim.published_trials:
        theirs = ours.standard_error * sqrt(ours.trials / claim.published_trials)
    return STANDARD_ERRORS * hypot(ours.standard_error, theirs) + claim.resolution


def verdict(claim: Claim, ours: Estimate) -> str:
    gap, allowed = ours.value - claim.published, tolerance(claim, ours)
    against = {"=": abs(gap), "<=": gap, "<": gap, ">=": -gap, ">": -gap}[claim.relation]
    if against > allowed or against == float("inf"):
        enough = ours.trials >= min(claim.full_trials, FEWEST_TO_DIFFER)
        return "differs" if enough else "underpowered"
    # A strict inequality must hold by more than the tolerance.
    shown = against < -allowed if claim.relation in ("<", ">") else against <= allowed
    full = ours.trials >= claim.full_trials and isfinite(allowed)
    return "replicated" if shown and full else "underpowered"


@dataclass(frozen=True)
class Evidence:
    """What a run gives: by study, its trials and its settings, or why it did not run."""

    trials: Mapping[str, pd.DataFrame]
    settings: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)
    not_run: Mapping[str, str] = field(default_factory=dict)

    def about(self, paper: Paper, study: str) -> pd.DataFrame:
        if study in self.not_run:
            raise NotRun(self.not_run[study])
        for key, assumed in paper.assumes.get(study, {}).items():
            used, several = self.settings[study][key], isinstance(assumed, range)
            if used not in (assumed if several else [assumed]):
                about = f"{assumed[0]} to {assumed[-1]}" if several else assumed
                raise NotRun(f"it is about {key} = {about}, and this run has {used}")
        return self.trials[study]


def check_claims(paper: Paper, evidence: Evidence) -> pd.DataFrame:
    columns = ["study", "claim", "source", "published", "ours", "standard_error", "tolerance"]
    columns += ["verdict", "relation", "basis", "trials", "note", "second_hand", "reason"]
    rows = [
        vars(claim) | {"reason": ""} | _outcome(claim, paper, evidence) for claim in paper.claims
    ]
    return pd.DataFrame(rows, columns=columns)


def _outcome(claim: Claim, paper: Paper, evidence: Evidence) -> dict[str, Any]:
    try:
        ours = claim.ours(evidence.about(paper, claim.study))
    except NotRun as reason:
        return {"ours": float("nan"), "verdict": "not run", "trials": 0, "note": str(reason)}
    return {
        "ours": ours.value,
        "standard_error": ours.standard_error,
        "tolerance": tolerance(claim, ours),
        "verdict": (found := verdict(claim, ours)),
        "trials": ours.trials,
        "reason": _told(claim.reason, paper, evidence) if found == "differs" else "",
    }


def _told(finding: str | Finding, paper: Paper, evidence: Evidence) -> str:
    """The text with its numbers; empty if this run cannot give them."""
    if isinstance(finding, str):
        return finding
    try:
        trials = evidence.about(paper, finding.study)
        numbers = {name: estimate(trials).value for name, estimate in finding.numbers.items()}
    except NotRun:
        return ""
    return finding.text.format(**numbers)


def describe(paper: Paper, evidence: Evidence) -> dict[str, Any]:
    """The paper's prose for the report, with the findings of the studies that ran."""
    return {
        "title": paper.title,
        "citation": paper.citation,
        "links": dict(paper.links),
        "terms": dict(paper.terms),
        "arms": {s: list(t["arm"].unique()) for s, t in evidence.trials.items() if "arm" in t},
        "departures": list(paper.departures),
        "findings": [text for f in paper.findings if (text := _told(f, paper, evidence))],
    }
