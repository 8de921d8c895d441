"""Thresholds for streams that have too few outcomes of their own."""

from collections.abc import Sequence
from fractions import Fraction
from math import ceil, nan

import numpy as np

from conformal_shift._core.checks import Floats, as_level
from conformal_shift.online._forecasts.ledger import REACH, Records, errors, pairs

POOL = 1000  # the latest outcomes at a lead, and any that tie with the oldest of them


def youth(alpha: float) -> int:
    """A finite threshold needs 1 / alpha outcomes, and a few more after an early miss."""
    return ceil(Fraction(3, 2) / as_level(alpha))


def borrowed(rows: Records, lenders: Records, leads: Floats, alphas: Sequence[float]) -> Floats:
    """For each row and level, |forecast| times the conformal quantile of others' relative errors.

    Only outcomes at the row's lead that were known by its cutoff take part. Where forecasts of 0
    leave no such number, it is the quantile of their absolute errors, and NaN if there are too few.
    """
    levels = [1 - as_level(alpha) for alpha in alphas]
    order = np.lexsort((lenders["known"], leads[lenders["stream"]]))
    held = pairs(leads[lenders["stream"]], lenders["known"])[order]
    sizes, forecasts = np.abs(errors(lenders))[order], np.abs(lenders["forecast"])[order]
    asks, ask_of = np.unique(pairs(leads[rows["stream"]], rows["cutoff"]), return_inverse=True)
    times = np.sort(lenders["known"])
    oldest = times[(np.searchsorted(times, asks.imag, "right") - REACH).clip(0)]
    stops = np.searchsorted(held, asks, "right")
    starts = np.maximum(
        np.searchsorted(held, pairs(asks.real, oldest)),
        np.searchsorted(held, held[(stops - POOL).clip(0)]),
    )
    relative, absolute = np.full((2, len(asks), len(alphas)), nan)
    with np.errstate(all="ignore"):
        for ask, pool in enumerate(map(slice, starts, stops)):
            absolute[ask] = _quantiles(sizes[pool], levels)
            relative[ask] = _quantiles((sizes[pool] / forecasts[pool])[forecasts[pool] > 0], levels)
        own = np.abs(rows["forecast"])[:, None]
        found = np.where(own > 0, own * relative[ask_of], nan)
    return np.where(np.isfinite(found), found, absolute[ask_of])


def _quantiles(scores: Floats, levels: Sequence[Fraction]) -> list[float]:
    ordered, n = np.sort(scores), len(scores)
    return [ordered[rank - 1] if (rank := ceil(p * (n + 1))) <= n else nan for p in levels]
