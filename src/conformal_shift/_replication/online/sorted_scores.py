"""Scores that only rise, so that each is a record. Trials differ in MVP's coin alone."""

from math import log, sqrt
from typing import Any

import numpy as np

from conformal_shift._replication.online.outcomes import of_aci, of_mvp
from conformal_shift.experiment._streams import Streams
from conformal_shift.online import MVP

ROUNDS = 5283


def trial(streams: Streams) -> list[dict[str, Any]]:
    scores = np.linspace(0, 0.5, ROUNDS)
    mvp = MVP(eta=sqrt(log(80) / ROUNDS), normalised=False, seed=streams.integer("coin"))
    outcomes = {"mvp": of_mvp(mvp, scores, scale=1), "aci": of_aci(scores)}
    return [{"arm": arm, **each.means()} for arm, each in outcomes.items()]
