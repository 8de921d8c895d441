"""From the online studies' tables to the numbers that their claims are about."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

from conformal_shift._replication.common.claims import Estimator, NotRun, select
from conformal_shift._replication.common.summary import Estimate

RESAMPLES = 200


def exact(statistic: Callable[[pd.DataFrame], Any], **where: Any) -> Estimator:
    """Of one fixed path, so without Monte Carlo error."""
    return lambda rounds: Estimate(float(statistic(select(rounds, **where))), 0.0, 1)


def over_days(statistic: Callable[[pd.DataFrame], Any], daily: bool, **where: Any) -> Estimator:
    """Of price series, whose "trials" are the blocks of days that were forecast."""

    def estimate(table: pd.DataFrame) -> Estimate:
        days = select(table, **where)
        if daily and not days["fitted"].all():
            raise NotRun("it is about daily GARCH fits, and this run has fewer")
        # Gaps are multiples of 1/500, and rounding keeps two equal ones equal.
        return Estimate(round(float(statistic(days)), 9), 0.0, int(days["block"].max()))

    return estimate


def largest_gaps(days: pd.DataFrame, score: str, arm: str) -> pd.Series:
    """For each series, the largest distance of the local coverage from 0.9."""
    own = select(days, score=score, arm=arm)
    return (own["local_coverage"] - 0.9).abs().groupby(own["series"], observed=True).max()


def beyond_band(days: pd.DataFrame, score: str, arm: str) -> pd.Series:
    return largest_gaps(days, score, arm) - days.groupby("series", observed=True)["band"].first()


def quartile_reach(arm: str) -> Estimator:
    """How far any group's quartiles of coverage lie from its median, with a bootstrap error."""

    def reach(coverage: np.ndarray) -> float:
        return np.diff(np.quantile(coverage, [0.25, 0.5, 0.75], axis=0), axis=0).max()

    def estimate(trials: pd.DataFrame) -> Estimate:
        table = select(trials, arm=arm).pivot(index="trial", columns="group", values="coverage")
        coverage, rng = table.drop(columns="all").to_numpy(), np.random.default_rng(0)
        resampled = [reach(rng.choice(coverage, len(coverage))) for _ in range(RESAMPLES)]
        return Estimate(reach(coverage), float(np.std(resampled)), len(coverage))

    return estimate
