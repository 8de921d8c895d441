"""Claims on MVP's experiment with AMD's prices. Its notebook has no seed and no saved output."""

from collections.abc import Iterator
from functools import partial

import pandas as pd

from conformal_shift._replication.common.claims import Claim, Estimator, Finding, mean_of, select
from conformal_shift._replication.common.summary import Estimate, mean
from conformal_shift._replication.online.claims_mvp import MVP_CODE, NAMES
from conformal_shift._replication.online.estimators import exact

SCORES = ("unnormalised", "normalised")
plotted = partial(
    Claim,
    source=f"{MVP_CODE}, time series notebook",
    basis="qualitative",
    second_hand=True,
    full_trials=1,
    note="We saw no result of theirs. The margins are ours, set after trying their protocol.",
)


def _in_any_trial(score: str, arm: str, pick: str) -> Estimator:
    """The "min" or "max" over trials of the largest distance of a group's coverage from 0.9."""

    def estimate(trials: pd.DataFrame) -> Estimate:
        own = select(trials, score=score, arm=arm)
        gaps = (own["coverage"] - 0.9).abs().groupby(own["trial"]).max()
        return Estimate(gaps.agg(pick), 0.0, len(gaps))

    return estimate


def _worst_group(score: str, arm: str) -> Estimator:
    return lambda t: mean(select(t, score=score, arm=arm).groupby("trial")["coverage"].min())


def _claims() -> Iterator[Claim]:
    for score in SCORES:
        for arm in ("aci", "mvp"):
            ours = exact(lambda rows: rows["coverage"].item(), score=score, arm=arm)
            words = f"{score} score: {NAMES[arm]}'s coverage is near 0.9"
            yield plotted(words, ours, "=", 0.9, study="online/amd", resolution=0.015)
    noisy = partial(plotted, study="online/amd_groups")
    for score in SCORES:
        words = f"{score} score: in every trial, ACI's worst group is over 0.08 from 0.9"
        yield noisy(words, _in_any_trial(score, "aci", "min"), ">", 0.08)
    words = "unnormalised score: in every trial, all of MVP's groups are within 0.02 of 0.9"
    yield noisy(words, _in_any_trial("unnormalised", "mvp", "max"), "<=", 0.02)


CLAIMS = list(_claims())

DEPARTURES = [
    "On AMD the notebook's score is the unnormalised error, and a footnote of the paper names the "
    "normalised one. We run both. The notebook's cell for 20 draws of the noise does not run as "
    "published; we take the settings of its cell for one.",
]

FINDINGS = [
    Finding(
        "online/amd_groups",
        "On AMD with noisy groups, ACI's worst group has coverage {aci:.3f} and MVP's "
        "{unnormalised:.3f}, but {unnormalised_infinite:.0%} of MVP's intervals are infinite. With "
        "the normalised score {normalised_infinite:.0%} are, and its worst group has "
        "{normalised:.3f}.",
        {
            "aci": _worst_group("unnormalised", "aci"),
            **{score: _worst_group(score, "mvp") for score in SCORES},
            **{
                f"{s}_infinite": mean_of("trivial_share", score=s, arm="mvp", group=1)
                for s in SCORES
            },
        },
    )
]
