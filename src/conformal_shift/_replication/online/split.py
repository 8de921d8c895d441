"""The split conformal baselines of Bastani et al.: alternate rows calibrate and train."""

from typing import NamedTuple

import numpy as np

from conformal_shift._core.checks import Floats
from conformal_shift._replication.online.ridge import ridge_path

SEED_ROWS = 15  # calibration rows that come before the first round
BLOCK = 50  # models scored at once


class SplitRun(NamedTuple):
    residuals: Floats  # one for each round
    thresholds: Floats  # a row for each round and a column for each group


def split_conformal(X: Floats, y: Floats, members: np.ndarray, refit_every: int) -> SplitRun:
    """Each refit takes the latest model, and rescores every calibration row so far with it."""
    rounds = np.arange(SEED_ROWS, len(y))
    calibration, train = np.r_[:SEED_ROWS, rounds[::2]], rounds[1::2]
    refits = np.arange(0, len(rounds), refit_every)
    models = ridge_path(X[train], y[train], refits // 2)
    held, sizes = X[calibration], SEED_ROWS + (refits + 1) // 2
    groups = [np.flatnonzero(column) for column in members[calibration].T]
    thresholds = []
    for start in range(0, len(models), BLOCK):
        block = slice(start, start + BLOCK)
        reach = sizes[block][-1]
        scores = np.abs(y[calibration[:reach]] - models[block] @ held[:reach].T)
        for row, n in zip(scores, sizes[block], strict=True):
            thresholds.append([authors_quantile(row[g[: g.searchsorted(n)]]) for g in groups])
    stretches = np.split(X[SEED_ROWS:], refits[1:])
    residuals = y[SEED_ROWS:] - np.concatenate(list(map(np.dot, stretches, models)))
    return SplitRun(residuals, np.array(thresholds)[np.arange(len(rounds)) // refit_every])


def authors_quantile(scores: Floats) -> float:
    """The interpolated quantile at min(1, ceil(0.9 (n + 1)) / n), without np.quantile's cost.

    It reorders the scores.
    """
    if not (n := len(scores)):
        return np.inf
    rank = min(n, -(-9 * (n + 1) // 10))
    place = (n - 1) * rank / n
    above = min(int(place) + 1, n - 1)
    scores.partition(above)
    high = scores[above]
    low = scores[:above].max() if above > int(place) else high
    return float(low + place % 1 * (high - low))
