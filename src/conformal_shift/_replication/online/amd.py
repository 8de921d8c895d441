"""MVP and ACI on AMD's squared returns: as they were, and with noise that depends on the day.

Day t is in group j, of 20, if j divides t. Each of its groups adds noise as large as the returns.
"""

from collections.abc import Iterator
from math import log, sqrt
from typing import Any

import numpy as np
import pandas as pd

from conformal_shift._core.checks import Floats
from conformal_shift._replication.online.garch import forecasts
from conformal_shift._replication.online.outcomes import SKIPPED, of_aci, of_mvp
from conformal_shift.experiment._streams import Streams
from conformal_shift.online import MVP, rescale

GROUPS, HISTORY = np.arange(1, 21), 100
GROUPS_ETA = sqrt(log(800) / 1600)


def plain(streams: Streams, returns: pd.DataFrame, refit_every: int) -> Iterator[dict[str, Any]]:
    for labels, scores in _scores(_percent(returns), refit_every):
        eta = sqrt(log(80) / len(scores))
        mvp = MVP(eta=eta, normalised=False, seed=streams.integer(labels["score"]))
        for arm, each in {"aci": of_aci(scores), "mvp": of_mvp(mvp, scores, scale=1)}.items():
            yield {**labels, "arm": arm, **each.means(), "threshold": np.median(each.width) / 2}


def noisy(streams: Streams, returns: pd.DataFrame, refit_every: int) -> Iterator[dict[str, Any]]:
    percent = _percent(returns)
    days = np.arange(len(percent))
    members = days[:, None] % GROUPS == 0
    noise = streams("noise").normal(0, percent.std() * np.sqrt(members.sum(axis=1)))
    for labels, scores in _scores(percent + noise, refit_every):
        mvp = MVP(groups=len(GROUPS), eta=GROUPS_ETA, seed=streams.integer(labels["score"]))
        # As in the notebook, MVP answers for the first days too, and ACI does not.
        arms = {"aci": (of_aci(scores), SKIPPED), "mvp": (of_mvp(mvp, scores, 1, members), 0)}
        for arm, (each, first) in arms.items():
            for group, member in zip(GROUPS, members.T, strict=True):
                means = each.means(member & (days >= first))
                yield {**labels, "arm": arm, "group": group, **means}


def _percent(returns: pd.DataFrame) -> Floats:
    """The notebook repeats its first return, so as to have one for each price."""
    amd = returns[returns["series"] == "AMD"]
    percent = amd["percent"][amd["date"].astype(str).between("2000-01-05", "2020-12-31")].to_numpy()
    return np.r_[percent[0], percent]


def _scores(percent: Floats, refit_every: int) -> Iterator[tuple[dict[str, Any], Floats]]:
    """The notebook's score, and that of the paper's footnote. The first days score 0."""
    days = range(SKIPPED, len(percent))
    made = pd.DataFrame(forecasts(percent, days, refit_every, HISTORY, mean="constant"))
    error = np.abs(percent[SKIPPED:] ** 2 - made["forecast"])
    for score, values in {"unnormalised": error, "normalised": error / made["forecast"]}.items():
        labels = {"score": score, "failed_fits": made["failed"].sum()}
        yield labels, np.r_[np.zeros(SKIPPED), rescale(values)]
