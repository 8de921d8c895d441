"""Weighted thresholds against one sort, and against crepes-weighted."""

from functools import partial

import numpy as np
from crepes_weighted import ConformalRegressor
from timing import Row, peak_mebibytes, seconds

from conformal_shift import conformal_threshold


def problem(size: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Scores, their weights and as many test weights, for a normal shift of one deviation."""
    rng = np.random.default_rng(0)
    return rng.exponential(size=size), rng.lognormal(size=size), rng.lognormal(1, size=size)


def ours(scores: np.ndarray, weights: np.ndarray, test_weights: np.ndarray) -> None:
    conformal_threshold(scores, 0.1, weights, test_weights)


def peer(scores: np.ndarray, weights: np.ndarray, test_weights: np.ndarray) -> None:
    model = ConformalRegressor().fit(scores, likelihood_ratios=weights)
    model.predict(np.zeros(len(test_weights)), likelihood_ratios=test_weights, confidence=0.9)


def measure() -> list[Row]:
    small, middle, large = (problem(10**power) for power in (4, 5, 6))
    sort, million = seconds(partial(np.argsort, large[0]), 20), seconds(partial(ours, *large), 20)
    peaks = [peak_mebibytes(partial(ours, *given)) for given in (middle, large)]
    theirs, mine = seconds(partial(peer, *small)), seconds(partial(ours, *small), 20)
    return [
        Row("10^6 thresholds from 10^6 scores", f"{1000 * million:.0f} ms"),
        Row("That, in sorts of the scores", f"{million / sort:.2f}"),
        Row("Memory at 10^5 and 10^6", "{:.1f} and {:.1f} MiB".format(*peaks)),
        Row("crepes-weighted, 10^4 by 10^4", f"{theirs:.2f} s"),
        Row("Ours, times faster", f"{theirs / mine:.0f}"),
    ]
