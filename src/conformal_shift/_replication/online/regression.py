"""MVP beside split conformal on a linear model: with equal noise, and with noise by group."""

from collections.abc import Iterator
from math import log, sqrt
from typing import Any

import numpy as np

from conformal_shift._core.checks import Floats
from conformal_shift._replication.online.outcomes import Outcomes, of_mvp, of_thresholds
from conformal_shift._replication.online.ridge import ridge_residuals
from conformal_shift._replication.online.split import SEED_ROWS, split_conformal
from conformal_shift.experiment._streams import Streams
from conformal_shift.online import MVP

BINARY, FEATURES = 10, 300
IID_ROUNDS, GROUP_ROUNDS = 2000, 20_000
GROUP_NOISE = np.array([3] + [0.1] * 9)
GROUP_ETA = sqrt(log(800) / (2 * 2.12 * 800))


def iid(streams: Streams, refit_every: int) -> Iterator[dict[str, Any]]:
    X, signal = _linear_model(streams("rows"), IID_ROUNDS)
    y = streams("noise").normal(signal, 0.2)
    residuals = ridge_residuals(X[SEED_ROWS:], y[SEED_ROWS:])
    mvp = MVP(resolution=8_000_000, eta=0.1475, normalised=False, seed=streams.integer("coin"))
    split = split_conformal(X, y, np.ones((len(y), 1), bool), refit_every)
    for arm, errors, outcomes in [
        ("mvp", residuals, of_mvp(mvp, residuals, scale=2)),
        ("split", split.residuals, of_thresholds(split.residuals, split.thresholds[:, 0])),
    ]:
        yield {"arm": arm, **outcomes.means(), "residual_norm": np.linalg.norm(errors)}


def groups(streams: Streams, refit_every: int) -> Iterator[dict[str, Any]]:
    X, signal = _linear_model(streams("rows"), GROUP_ROUNDS)
    y = streams("noise").normal(signal, 0.25 + X[:, :BINARY] @ GROUP_NOISE)
    # Group 2 j + b holds the rows whose feature j is b.
    members = (X[:, :BINARY, None] == [0, 1]).reshape(len(y), -1)
    split = split_conformal(X, y, np.column_stack([np.ones(len(y), bool), members]), refit_every)
    residuals, members = ridge_residuals(X[SEED_ROWS:], y[SEED_ROWS:]), members[SEED_ROWS:]
    for arm, normalised in {"mvp": True, "mvp_raw": False}.items():
        mvp = MVP(
            groups=2 * BINARY,
            resolution=80_000_000,
            eta=GROUP_ETA,
            normalised=normalised,
            seed=streams.integer("coin"),
        )
        yield from _by_group(arm, of_mvp(mvp, residuals, 10, members), members)
    largest = np.where(members, split.thresholds[:, 1:], 0).max(axis=1)
    for arm, q in {"split": split.thresholds[:, 0], "split_groups": largest}.items():
        yield from _by_group(arm, of_thresholds(split.residuals, q), members)


def _linear_model(rng: np.random.Generator, rounds: int) -> tuple[Floats, Floats]:
    """Rows, led by the split baselines' first calibration rows, and their noiseless outcomes."""
    X = rng.normal(0, 0.1, (SEED_ROWS + rounds, FEATURES))
    X[:, :BINARY] = rng.integers(2, size=(len(X), BINARY))
    return X, X @ rng.normal(0, 0.1, FEATURES)


def _by_group(arm: str, outcomes: Outcomes, members: np.ndarray) -> Iterator[dict[str, Any]]:
    each = {f"g{g}": outcomes.means(np.flatnonzero(rows)) for g, rows in enumerate(members.T)}
    worst = max(abs(means["coverage"] - 0.9) for means in each.values())
    yield {"arm": arm, "group": "all", **outcomes.means(), "worst_group_gap": worst}
    yield from ({"arm": arm, "group": group, **means} for group, means in each.items())
