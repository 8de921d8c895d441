"""The three paths of the mean in Gibbs and Candès's simulation. Every trial shares them."""

from functools import cache

import numpy as np
from scipy.special import ndtri

from conformal_shift._core.checks import Floats

ROUNDS = 6000


@cache
def mean_paths() -> dict[str, Floats]:
    calm = [-0.075, 0.075] * 2
    jumps = np.repeat([*calm, 1.5, -1.5, 1.5, -1.5, *calm], ROUNDS // 12)
    return {"stationary": np.zeros(ROUNDS), "smooth": _smooth(), "jump": jumps}


def _smooth() -> Floats:
    """The authors' own path. Their generator draws five outcomes and then one move of the mean."""
    shocks = np.sqrt(0.006) * r_normals(seed=1, count=ROUNDS // 5 * 6)[5::6]
    drift, means = 0.0, [0.0]
    for shock in shocks[:-1]:
        drift = drift / 2 + shock / 2
        means.append(means[-1] + drift)
    return np.repeat(means, 5)


def r_normals(seed: int, count: int) -> Floats:
    """What R gives for set.seed(seed); rnorm(count).

    >>> r_normals(1, 3).round(7)
    array([-0.6264538,  0.1836433, -0.8356286])
    """
    words = [seed]
    for _ in range(51 + 624):  # R scrambles the seed, and then fills the Mersenne Twister
        words.append((69069 * words[-1] + 1) % 2**32)
    twister = np.random.MT19937()
    key = np.array(words[-624:], np.uint32)
    twister.state = {"bit_generator": "MT19937", "state": {"key": key, "pos": 624}}
    coarse, fine = (twister.random_raw(2 * count) / 2**32).reshape(count, 2).T
    return ndtri((np.floor(2**27 * coarse) + fine) / 2**27)
