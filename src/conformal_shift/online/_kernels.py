"""The compiled loops over a window of scores.

They share a file because Numba's cache notices edits to a kernel's own file alone.

The window is a ring of slots, which are also the nodes of a treap: a search tree kept balanced by
a pseudo-random priority for each node. Adding, dropping and ranking a score cost O(log n).
Row i of `tree` holds node i's children and the size of its subtree. Node 0 stands for "none",
and its left child is the root.

A level is given in units of 1 / scale. Whole numbers of units keep the conformal rank exact.
Functions marked `register_jitable` also run as plain Python, on integers of any size.
"""

from math import inf

import numpy as np
from numba import njit
from numba.extending import register_jitable
from numpy.typing import NDArray

from conformal_shift._checks import Floats

Tree = NDArray[np.int32]
LEFT, RIGHT, SIZE = 0, 1, 2

kernel = njit(cache=True, error_model="numpy")


@kernel
def _priority(node: int) -> np.uint64:
    mixed = np.uint64(node) * np.uint64(0x9E3779B97F4A7C15)
    mixed = (mixed ^ (mixed >> np.uint64(32))) * np.uint64(0xBF58476D1CE4E5B9)
    return (mixed ^ (mixed >> np.uint64(29))) * np.uint64(0x94D049BB133111EB)


@kernel
def _side(values: Floats, node: int, score: float, slot: int) -> int:
    """The side of `node` on which a score belongs. Slots break ties."""
    return int((score > values[node]) | ((score == values[node]) & (slot > node)))


@kernel
def _count_before(values: Floats, tree: Tree, node: int, score: float, slot: int) -> int:
    count = 0
    while node:
        side = _side(values, node, score, slot)
        count += side * (tree[tree[node, LEFT], SIZE] + 1)
        node = tree[node, side]
    return count


@kernel
def _insert(values: Floats, tree: Tree, slot: int) -> None:
    score, priority = values[slot], _priority(slot)
    parent, side, node = 0, LEFT, tree[0, LEFT]
    while node and _priority(node) > priority:
        tree[node, SIZE] += 1
        parent, side = node, _side(values, node, score, slot)
        node = tree[parent, side]
    tree[parent, side], tree[slot, SIZE] = slot, tree[node, SIZE] + 1
    _split(values, tree, node, slot)


@kernel
def _split(values: Floats, tree: Tree, node: int, slot: int) -> None:
    """Deal the subtree at `node` to the two sides of `slot`."""
    smaller = _count_before(values, tree, node, values[slot], slot)
    larger = tree[node, SIZE] - smaller
    low, low_side, high, high_side = slot, LEFT, slot, RIGHT
    while node:
        if _side(values, node, values[slot], slot) == RIGHT:
            tree[low, low_side], tree[node, SIZE] = node, smaller
            smaller -= tree[tree[node, LEFT], SIZE] + 1
            low, low_side, node = node, RIGHT, tree[node, RIGHT]
        else:
            tree[high, high_side], tree[node, SIZE] = node, larger
            larger -= tree[tree[node, RIGHT], SIZE] + 1
            high, high_side, node = node, LEFT, tree[node, LEFT]
    tree[low, low_side] = tree[high, high_side] = 0


@kernel
def _remove(values: Floats, tree: Tree, slot: int) -> None:
    parent, side, node = 0, LEFT, tree[0, LEFT]
    while node != slot:
        tree[node, SIZE] -= 1
        parent, side = node, _side(values, node, values[slot], slot)
        node = tree[parent, side]
    low, high = tree[slot, LEFT], tree[slot, RIGHT]
    while low and high:  # zip the two children together
        if _priority(low) > _priority(high):
            tree[parent, side] = low
            tree[low, SIZE] += tree[high, SIZE]
            parent, side, low = low, RIGHT, tree[low, RIGHT]
        else:
            tree[parent, side] = high
            tree[high, SIZE] += tree[low, SIZE]
            parent, side, high = high, LEFT, tree[high, LEFT]
    tree[parent, side] = low + high


@kernel
def push(values: Floats, tree: Tree, seen: int, limit: int, score: float) -> None:
    """Add a score after `seen` others. In a full window it takes the oldest one's slot."""
    slot = seen % limit + 1
    if seen >= limit:
        _remove(values, tree, slot)
    values[slot] = score
    _insert(values, tree, slot)


@kernel
def push_all(values: Floats, tree: Tree, seen: int, limit: int, scores: Floats) -> None:
    for t in range(len(scores)):
        push(values, tree, seen + t, limit, scores[t])


@kernel
def _smallest(values: Floats, tree: Tree, rank: int) -> float:
    """The score of this rank, counted from 1."""
    node = tree[0, LEFT]
    while True:
        here = tree[tree[node, LEFT], SIZE] + 1
        if rank == here:
            return values[node]
        side = int(rank > here)
        node, rank = tree[node, side], rank - side * here


@kernel
def _interpolated(values: Floats, tree: Tree, n: int, p: float) -> float:
    """The p quantile as R and NumPy define it by default."""
    if p < 0:
        return -inf
    if p > 1 or n == 0:
        return inf
    place = (n - 1) * p + 1
    rank = int(place)
    low, high = _smallest(values, tree, rank), _smallest(values, tree, min(rank + 1, n))
    return low if low == high else (1 - (place - rank)) * low + (place - rank) * high


@register_jitable
def threshold(
    values: Floats, tree: Tree, n: int, level: float, scale: float, interpolate: bool
) -> float:
    """Quantile(1 - level, the n scores and infinity), or else the interpolated quantile."""
    if interpolate:
        return _interpolated(values, tree, n, 1 - level / scale)
    rank = -((level - scale) * (n + 1) // scale)  # ceil((1 - level)(n + 1))
    if rank < 1:
        return -inf
    return inf if rank > n else _smallest(values, tree, int(rank))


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


@kernel
def aci_rounds(
    values: Floats,
    tree: Tree,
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
        thresholds[t] = threshold(values, tree, min(seen, limit), state[0], scale, interpolate)
        state = aci_step(state, score > thresholds[t], rule)
        if not fixed:
            push(values, tree, seen, limit, score)
            seen += 1
    return thresholds, state


@kernel
def beta(
    values: Floats, tree: Tree, n: int, score: float, scale: float, interpolate: bool
) -> float:
    """The largest level whose set holds the score."""
    if not interpolate:
        below = _count_before(values, tree, tree[0, LEFT], score, 0)
        return np.nextafter(scale - scale * below / (n + 1), -inf)
    low, high = 0.0, 1.0
    for _ in range(10):  # the authors' bisection, but a tie is covered, as it is by the set
        middle = (low + high) / 2
        if _interpolated(values, tree, n, 1 - middle) >= score:
            low = middle
        else:
            high = middle
    return scale * (low + high) / 2


@kernel
def betas(
    values: Floats,
    tree: Tree,
    seen: int,
    limit: int,
    scores: Floats,
    scale: float,
    interpolate: bool,
) -> Floats:
    """Each score's beta, as the scores pass through a copy of the window."""
    values, tree, found = values.copy(), tree.copy(), np.empty(len(scores))
    for t, score in enumerate(scores):
        found[t] = beta(values, tree, min(seen + t, limit), score, scale, interpolate)
        push(values, tree, seen + t, limit, score)
    return found


@kernel
def thresholds_at(
    values: Floats,
    tree: Tree,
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
        thresholds[t] = threshold(values, tree, min(seen + t, limit), levels[t], scale, interpolate)
        push(values, tree, seen + t, limit, score)
    return thresholds
