"""The compiled loops over a window of scores.

They share a file because Numba's cache notices edits to a kernel's own file alone.

`values` holds the scores twice: as a ring in order of arrival, and sorted, with infinity in the
unused places. The sorted row is cut into blocks, each stored rotated by its entry in `turns`. So a
whole block shifts by one place in one step, and a new score costs O(BLOCK + n / BLOCK).

A level is given in units of 1 / scale. Whole numbers of units keep the conformal rank exact.
Functions marked `register_jitable` also run as plain Python, on integers of any size.
"""

from math import ceil, inf
from typing import Any

import numpy as np
from numba import types, uint64
from numba.core.cgutils import raw_memmove
from numba.extending import intrinsic, register_jitable
from numpy.typing import NDArray

from conformal_shift._core.checks import Floats
from conformal_shift._core.compiling import compiled

Turns = NDArray[np.int64]
RING, SORTED = 0, 1
BLOCK = 2048

# What allocates nothing can do without Numba's reference counts (_nrt).
kernel = compiled(error_model="numpy", forceinline=True, _nrt=False)
allocating = compiled(error_model="numpy", _nrt=True)


@kernel
def _index(turns: Turns, place: int) -> int:
    """Where the score at this place in the order, counted from 0, is stored."""
    if len(turns) == 1:  # a lone block is never left turned
        return place
    return place & -BLOCK | (place + turns[uint64(place // BLOCK)]) % BLOCK


@kernel
def _smallest(values: Floats, turns: Turns, rank: int) -> float:
    """The score of this rank, counted from 1."""
    return values[SORTED, uint64(_index(turns, rank - 1))]


@kernel
def _count_below(values: Floats, turns: Turns, n: int, score: float) -> int:
    """Bisection, three probes at a time and without branches, which would be mispredicted."""
    count = 0
    while n >= 4:
        quarter, passed = n // 4, 0
        for probe in range(1, 4):
            passed += _smallest(values, turns, count + probe * quarter) < score
        count, n = count + passed * quarter, n - 3 * quarter
    passed = 0
    for probe in range(1, n + 1):
        passed += _smallest(values, turns, count + probe) < score
    return count + passed


@kernel
def _shift_in_block(row: Floats, turns: Turns, hole: int, goal: int) -> None:
    """Move an unused place to `goal`, in the same block, by shifting the scores between."""
    b = hole // BLOCK
    if abs(goal - hole) == BLOCK - 1 and len(turns) > 1:
        turns[b] = (turns[b] + np.sign(goal - hole)) % BLOCK
        return
    if turns[b]:
        _unturn(row[b * BLOCK : (b + 1) * BLOCK], turns[b])
        turns[b] = 0
    to, start = (hole, hole + 1) if goal > hole else (goal + 1, goal)
    _copy_within(row, to, start, abs(goal - hole))


@allocating
def _unturn(block: Floats, turn: int) -> None:
    front = block[:turn].copy()
    _copy_within(block, 0, turn, BLOCK - turn)
    for i in range(turn):
        block[BLOCK - turn + i] = front[i]


@intrinsic
def _copy_within(_context: Any, row: Any, _to: Any, _start: Any, _length: Any) -> tuple[Any, Any]:
    """C's memmove. Numba's slices would make a copy first."""

    def code(context: Any, builder: Any, _signature: Any, arguments: Any) -> None:
        array, to, start, length = arguments
        data = context.make_array(row)(context, builder, array).data
        raw_memmove(builder, builder.gep(data, [to]), builder.gep(data, [start]), length, 8)

    return types.void(row, types.intp, types.intp, types.intp), code


@kernel
def push(values: Floats, turns: Turns, seen: int, limit: int, score: float) -> None:
    """Add a score after `seen` others. In a full window it takes the oldest one's place."""
    n, slot, row = min(seen, limit), seen % limit, values[SORTED]
    hole = _count_below(values, turns, n, values[RING, slot])
    goal = _count_below(values, turns, n, score)
    goal -= hole < goal
    step = 1 if goal > hole else -1
    while hole // BLOCK != goal // BLOCK:
        edge = hole // BLOCK * BLOCK + (BLOCK - 1) * (step > 0)
        _shift_in_block(row, turns, hole, edge)
        hole = edge + step
        row[_index(turns, edge)] = row[_index(turns, hole)]
    _shift_in_block(row, turns, hole, goal)
    row[_index(turns, goal)] = values[RING, slot] = score


@kernel
def _interpolated(values: Floats, turns: Turns, n: int, p: float) -> float:
    """The p quantile as R and NumPy define it by default."""
    if p < 0:
        return -inf
    if p > 1 or n == 0:
        return inf
    place = (n - 1) * p + 1
    rank = int(place)
    low, high = _smallest(values, turns, rank), _smallest(values, turns, min(rank + 1, n))
    return low if low == high else (1 - (place - rank)) * low + (place - rank) * high


@register_jitable(_nrt=False, forceinline=True, error_model="numpy")
def threshold(
    values: Floats, turns: Turns, n: int, level: float, scale: float, interpolate: bool
) -> float:
    """Quantile(1 - level, the n scores and infinity), or else the interpolated quantile."""
    if interpolate:
        return _interpolated(values, turns, n, 1 - level / scale)
    needed = (scale - level) * (n + 1)
    if needed <= 0:
        return -inf
    if needed > scale * n:
        return inf
    rank = ceil(needed / scale)  # rounding can leave it one short, and never one over
    return _smallest(values, turns, rank + (rank * scale < needed))


@register_jitable
def aci_step(
    state: tuple[float, float, float], missed: bool, rule: tuple[float, float, float, float]
) -> tuple[float, float, float]:
    """alpha_{t+1} = alpha_t + gamma (alpha - err_t). Momentum averages err over the past."""
    level, errors, weight = state
    gamma, alpha, one, momentum = rule
    if momentum == 0:
        return level + gamma * (alpha - one * missed), errors, weight
    errors, weight = momentum * errors + missed, momentum * weight + 1
    return level + gamma * (alpha - one * errors / weight), errors, weight


@allocating
def aci_rounds(
    values: Floats,
    turns: Turns,
    seen: int,
    limit: int,
    scores: Floats,
    state: tuple[float, float, float],
    rule: tuple[float, float, float, float],
    scale: float,
    interpolate: bool,
    fixed: bool,
) -> tuple[Floats, tuple[float, float, float]]:
    """Each round's threshold, and the state after the last."""
    thresholds = np.empty(len(scores))
    for t, score in enumerate(scores):
        thresholds[t] = threshold(values, turns, min(seen, limit), state[0], scale, interpolate)
        state = aci_step(state, score > thresholds[t], rule)
        if not fixed:
            push(values, turns, seen, limit, score)
            seen += 1
    return thresholds, state


@kernel
def beta(
    values: Floats, turns: Turns, n: int, score: float, scale: float, interpolate: bool
) -> float:
    """The largest level whose set holds the score."""
    if not interpolate:
        below = _count_below(values, turns, n, score)
        return np.nextafter(scale - scale * below / (n + 1), -inf)
    low, high = 0.0, 1.0
    for _ in range(10):  # the authors' bisection, but a tie is covered, as it is by the set
        middle = (low + high) / 2
        if _interpolated(values, turns, n, 1 - middle) >= score:
            low = middle
        else:
            high = middle
    return scale * (low + high) / 2


@allocating
def betas(
    values: Floats,
    turns: Turns,
    seen: int,
    limit: int,
    scores: Floats,
    scale: float,
    interpolate: bool,
) -> Floats:
    """Each score's beta, as the scores pass through a copy of the window."""
    values, turns, found = values.copy(), turns.copy(), np.empty(len(scores))
    for t, score in enumerate(scores):
        found[t] = beta(values, turns, min(seen + t, limit), score, scale, interpolate)
        push(values, turns, seen + t, limit, score)
    return found


@allocating
def thresholds_at(
    values: Floats,
    turns: Turns,
    seen: int,
    limit: int,
    scores: Floats,
    levels: Floats,
    scale: float,
    interpolate: bool,
) -> Floats:
    """Each round's threshold at its given level, as the scores enter the window."""
    thresholds = np.empty(len(scores))
    for t, score in enumerate(scores):
        thresholds[t] = threshold(
            values, turns, min(seen + t, limit), levels[t], scale, interpolate
        )
        push(values, turns, seen + t, limit, score)
    return thresholds
