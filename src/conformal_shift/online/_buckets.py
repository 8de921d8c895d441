"""MVP's compiled round. Each table has a row for each group and a column for each bucket."""

from math import log2, sinh, sqrt

import numpy as np
from numpy.typing import NDArray

from conformal_shift._core.checks import Floats
from conformal_shift._core.compiling import compiled

Mask = NDArray[np.bool_]
LARGEST_EXPONENT = 600.0  # a long one-sided stream would take sinh past what a float holds


def coins(seed: int, skipped: int = 0) -> np.random.Generator:
    # Unjumped, the coins would be the very numbers of data drawn from default_rng(seed).
    return np.random.Generator(np.random.PCG64(seed).jumped().advance(skipped))


@compiled()
def _pull(surplus: float, count: float, eta: float, normalised: bool) -> float:
    """One cell's term of C_i."""
    f = sqrt(count + 1) * log2(count + 2) if normalised else 1.0
    return 2 * sinh(min(max(eta * surplus / f, -LARGEST_EXPONENT), LARGEST_EXPONENT)) / f


@compiled()
def all_pulls(surplus: Floats, counts: Floats, eta: float, normalised: bool) -> Floats:
    pulls = np.empty_like(surplus)
    for cell in np.ndindex(surplus.shape):
        pulls[cell] = _pull(surplus[cell], counts[cell], eta, normalised)
    return pulls


@compiled(error_model="numpy")
def choose(pulls: Floats, member: Mask, coin: float, r: int) -> tuple[float, int]:
    """The threshold, and its bucket counted from 0: where C first changes sign."""
    m = pulls.shape[1]
    C = np.zeros(m)
    for group in range(len(member)):
        if member[group]:
            for i in range(m):
                C[i] += pulls[group, i]
    for i in range(1, m):
        if min(C[i - 1], C[i]) <= 0 <= max(C[i - 1], C[i]):
            total = abs(C[i - 1]) + abs(C[i])
            p = abs(C[i]) / total if total else 1.0
            return (i / m - 1 / (r * m), i - 1) if coin <= p else (i / m, i)
    return (1.0, m - 1) if C[0] < 0 else (0.0, 0)


@compiled()
def play(
    scores: Floats,
    members: Mask,
    coins: Floats,
    surplus: Floats,
    counts: Floats,
    pulls: Floats,
    alpha: float,
    r: int,
    eta: float,
    normalised: bool,
) -> Floats:
    """Each round's threshold. The three tables are updated in place."""
    thresholds = np.empty(len(scores))
    for t, score in enumerate(scores):
        thresholds[t], i = choose(pulls, members[t], coins[t], r)
        for group in range(len(pulls)):
            if members[t, group]:
                counts[group, i] += 1
                surplus[group, i] += alpha - (score > thresholds[t])
                pulls[group, i] = _pull(surplus[group, i], counts[group, i], eta, normalised)
    return thresholds
