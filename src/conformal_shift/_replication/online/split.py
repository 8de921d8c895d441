"""The split conformal baselines of Bastani et al.: alternate rows calibrate and train."""

from typing import NamedTuple

import numpy as np

from conformal_shift._core.checks import Floats
from conformal_shift._replication.online.ridge import ridge_path

SEED_ROWS = 15  # calibration rows that come before the first round
BLOCK = 2000  # models scored at once; all 20,000 would take gigabytes


class SplitRun(NamedTuple):
    residuals: Floats  # one for each round
    thresholds: Floats  # a row for each round and a column for each group


def split_conformal(X: Floats, y: Floats, members: np.ndarray, refit_every: int) -> SplitRun:
    """Each refit takes the latest model, and rescores every calibration row so far with it."""
    rounds = np.arange(SEED_ROWS, len(y))
    calibration, train = np.r_[:SEED_ROWS, rounds[::2]], rounds[1::2]
    refits = np.arange(0, len(rounds), refit_every)
    models = ridge_path(X[train], y[train], refits // 2)
    blocks, held = np.split(models, range(BLOCK, len(models), BLOCK)), X[calibration].T
    scores = (row for block in blocks for row in np.abs(y[calibration] - block @ held))
    groups = [np.flatnonzero(column) for column in members[calibration].T]
    thresholds = [
        [authors_quantile(row[group[: group.searchsorted(n)]]) for group in groups]
        for row, n in zip(scores, SEED_ROWS + (refits + 1) // 2, strict=True)
    ]
    latest = np.arange(len(rounds)) // refit_every
    residuals = y[SEED_ROWS:] - np.einsum("ij,ij->i", X[SEED_ROWS:], models[latest])
    return SplitRun(residuals, np.array(thresholds)[latest])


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
