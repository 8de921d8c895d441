"""Full conformal intervals along a series: each row from all before it, without refitting.

They are the hulls of `TaggedRows.conformal_set`, for least squares with no intercept on columns
that are far from collinear. A round takes time in proportion to its rows.
"""

import numpy as np

from conformal_shift._core.checks import Floats, as_level
from conformal_shift._core.compiling import compiled
from conformal_shift._core.full_linear import accepted_residuals
from conformal_shift._core.nonexchangeable import decayed


def rolling_intervals(
    X: Floats, y: Floats, alpha: float, decay: float, tag_decay: float, uniforms: Floats
) -> Floats:
    """For the last rows, one for each of the `uniforms`, which draw the swaps."""
    level, n = as_level(alpha), np.arange(len(y) - len(uniforms), len(y))
    weights = decayed(decay, len(y))  # a round's are the last n
    totals = np.cumsum(np.append(1, weights[::-1]))  # by the oldest row's age; the new row has 0
    age = np.searchsorted(totals, (1 - uniforms) * totals[n])
    beta, pull = _swapped_fits(X, y, n, age, tag_decay)
    needed = totals[n] * level.numerator / level.denominator - 1  # exact if the weights are 1
    t = _hulls(np.ascontiguousarray(X.T), np.array(y), beta, pull, weights, needed)
    for r in np.flatnonzero(np.isnan(t[:, 0])):
        past = X[: n[r]]
        e, g = y[: n[r]] - past @ beta[r], past @ pull[r]
        t[r] = accepted_residuals(e, g, weights[-n[r] :], 1.0, level)[[0, -1], [0, 1]]
    prediction, h = (np.sum(X[n] * v, axis=1, keepdims=True) for v in (beta, pull))
    return prediction + (1 + h) * t


def _swapped_fits(
    X: Floats, y: Floats, n: np.ndarray, age: np.ndarray, tag_decay: float
) -> tuple[Floats, Floats]:
    """Each round's coefficients, and how they move with the new row's residual."""
    moments = X[:, :, None] * np.column_stack([X, y])[:, None, :]
    tag = (float(tag_decay) ** age)[:, None]  # which the new row takes, giving its own, 1
    sums = _decayed_sums(moments, float(tag_decay))[n] + (1 - tag)[:, None] * moments[n - age]
    solved = np.linalg.solve(sums[..., :-1], np.stack([sums[..., -1], tag * X[n]], axis=-1))
    return solved[..., 0].copy(), solved[..., 1].copy()


@compiled()
def _decayed_sums(terms: Floats, decay: float) -> Floats:
    """For each row, over the rows before it."""
    flat = terms.reshape(len(terms), -1)
    sums = np.zeros(flat.shape)
    for n in range(1, len(flat)):
        for j in range(flat.shape[1]):
            sums[n, j] = decay * (sums[n - 1, j] + flat[n - 1, j])
    return sums.reshape(terms.shape)


@compiled(error_model="numpy")
def _hulls(
    columns: Floats, y: Floats, beta: Floats, pull: Floats, weights: Floats, needed: Floats
) -> Floats:
    """The least and greatest accepted residual t of each round, or NaN if that takes a sweep.

    If |g| < 1, then |e - g t| >= |t| on an interval around 0, so the ends are weighted quantiles.
    """
    N, t, last = len(y), np.full((len(needed), 2), np.nan), np.zeros(2)
    e, g, reach, masses = np.empty(N), np.empty(N), np.empty(N), np.empty(N)
    for r in range(len(needed)):
        n, outrunning = N - len(needed) + r, 0
        for i in range(n):
            e[i], g[i] = y[i], 0.0
        for j in range(len(columns)):
            column, b, p = columns[j], beta[r, j], pull[r, j]
            for i in range(n):
                e[i] -= column[i] * b
                g[i] += column[i] * p
        for i in range(n):
            outrunning += abs(g[i]) >= 1
        if outrunning or needed[r] < 0:
            continue
        for side in range(2):
            sign, own = 2.0 * side - 1, weights[N - n :]
            for i in range(n):
                reach[i] = abs(e[i]) / (1 + (sign if e[i] > 0 else -sign) * g[i])
                masses[i] = own[i]
            last[side] = _select(reach, masses, n, needed[r], 0.9 * last[side])
            t[r, side] = sign * last[side]
    return t


@compiled(fastmath={"reassoc"})
def _select(values: Floats, masses: Floats, n: int, needed: float, pivot: float) -> float:
    """The largest of the first n values that, with those above it, weighs more than `needed`.

    Quickselect, which overwrites both arrays. A first pivot just below the answer saves most work.
    """
    while True:
        above, at = 0.0, 0.0
        for i in range(n):
            above += masses[i] if values[i] > pivot else 0.0
            at += masses[i] if values[i] == pivot else 0.0
        if above <= needed < above + at:
            return pivot
        sign, kept = 1.0 if above > needed else -1.0, np.uint64(0)
        needed -= 0.0 if above > needed else above + at
        for i in range(n):
            value = values[i]
            values[kept], masses[kept] = value, masses[i]
            kept += np.uint64(sign * value > sign * pivot)
        if kept == 0:  # only rounding in the sums leads here
            return pivot
        n = int(kept)
        pivot = values[n // 2]
