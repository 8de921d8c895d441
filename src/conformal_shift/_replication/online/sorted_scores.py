"""Scores that only rise, so that each is a record. Trials differ in MVP's coin alone."""

from math import log, sqrt
from typing import Any

import numpy as np

from conformal_shift._core.checks import Floats
from conformal_shift._replication.online.outcomes import Outcomes, of_mvp
from conformal_shift.experiment._streams import Streams
from conformal_shift.online import ACI, MVP

ROUNDS, SKIPPED = 5283, 10


def trial(streams: Streams) -> list[dict[str, Any]]:
    scores = np.linspace(0, 0.5, ROUNDS)
    mvp = MVP(eta=sqrt(log(80) / ROUNDS), normalised=False, seed=streams.integer("coin"))
    outcomes = {"mvp": of_mvp(mvp, scores, scale=1), "aci": _notebook_aci(scores)}
    return [{"arm": arm, **each.means()} for arm, each in outcomes.items()]


def _notebook_aci(scores: Floats) -> Outcomes:
    """Thresholds stay within [0, 1], and the skipped rounds count as covered at width 0."""
    aci = ACI(window=100, scores=scores[:SKIPPED], quantile="interpolated")
    q = np.r_[np.zeros(SKIPPED), np.clip(aci.run(scores[SKIPPED:]), 0, 1)]
    return Outcomes((scores <= q) | (np.arange(len(q)) < SKIPPED), 2 * q, q == 1, scores > 1)
