"""Out-of-bag votes of a two-class random forest, by the rules of R's randomForest.

Each tree takes a bootstrap sample of all n rows. A node draws floor(sqrt(p)) features and takes
the best Gini cut among them, midway between two adjacent values present in the node; of equally
good cuts, the first found wins. A node is a leaf if it is pure or no drawn feature can split it,
and votes for its majority class, ties at random. With a least leaf size, which R's rules lack, a
leaf votes for the class of a random one of its rows: majorities of large leaves are no probability.

No tree is stored: out-of-bag rows travel down while it grows, and a branch that none reaches is
dropped. A node's random draws depend only on its path from the root, so these short cuts change
no vote. Most nodes are small; one that fits in 64 bits is a bit set, split by a few bit counts.
"""

from collections.abc import Callable
from math import isqrt
from typing import Any, NamedTuple

import numpy as np
from numba import types, uint64
from numba.extending import intrinsic
from numpy.typing import NDArray

from conformal_shift._core.compiling import compiled

Array = NDArray[Any]
WORD = 64  # bits in a bit-set node
LANES = 8  # loops over a multiple of this run in vector registers, with no slow remainder
PLACE = (1 << 16) - 1  # the low bits of a gain, which no two unequal gains of a bit set need
HALF = 32  # a pair of counts is one integer: copies in the low half, class 1 copies in the high
LOW_HALF = (1 << HALF) - 1

# The kernels allocate nothing, so they can do without Numba's reference counts (_nrt).
# Python never calls them, and their wrappers would take most of the time to compile.
UNWRAPPED = {"no_cpython_wrapper": True, "no_cfunc_wrapper": True}
kernel = compiled(error_model="numpy", _nrt=False, forceinline=True, **UNWRAPPED)


class Forest(NamedTuple):
    """What every tree shares."""

    ranks: Array  # [feature, row]: the rank of the row's value among the distinct values
    cells: Array  # [row, feature]: where that rank lies in the flat tally
    values: Array  # [feature, rank]
    distinct: Array  # [feature]: the number of distinct values
    labels: Array  # [row]
    votes: Array  # [row]: a pair of counts
    features_per_node: int
    min_leaf: int


class Scratch(NamedTuple):
    """Working memory, reused by every node."""

    counts: Array  # [row]: a pair of counts in the bootstrap sample
    bag: Array  # [side, i]: the rows in the sample; a node's children own its slice's other side
    held_out: Array  # the rows out of it; likewise
    features: Array  # the drawn features come first
    tally: Array  # [feature, rank]: all zero between uses
    flat_tally: Array  # the same memory
    starts: Array  # where to scan the tally
    levels: Array  # [feature, k]: the k-th lowest rank present in a node
    below: Array  # [feature, k]: the counts, or the bits, of the rows up to that rank
    gains: Array  # [k]: of the cut at that rank
    present: Array  # [feature]: the number of ranks present
    nodes: Array  # the stack of large nodes
    bit_sets: Array  # the queue of small nodes


def out_of_bag_probabilities(
    X: Array, labels: Array, seed: int, trees: int = 500, min_leaf: int = 1
) -> Array:
    """Each row's share of votes for class 1; the class's share of rows if no tree left it out."""
    for_one, votes = out_of_bag_votes(X, labels, seed, trees, min_leaf)
    return np.divide(for_one, votes, out=np.full(len(X), labels.mean()), where=votes > 0)


def out_of_bag_votes(
    X: Array, labels: Array, seed: int, trees: int = 500, min_leaf: int = 1
) -> tuple[Array, Array]:
    """For each row, the out-of-bag votes for class 1, and all its out-of-bag votes."""
    rows, features = X.shape
    ranks = np.empty((features, rows), np.uint32)
    values = np.zeros((features, rows))
    for feature in range(features):
        distinct, ranks[feature] = np.unique(X[:, feature], return_inverse=True)
        values[feature, : len(distinct)] = distinct
    forest = Forest(
        ranks,
        cells=(ranks.T + np.arange(features) * (rows + WORD)).astype(np.uint64, order="C"),
        values=values,
        distinct=ranks.max(axis=1).astype(np.int64) + 1,
        labels=labels.astype(np.int64),
        votes=np.zeros(rows, np.int64),
        features_per_node=isqrt(features),
        min_leaf=min_leaf,
    )
    _grow_forest(forest, _scratch(rows, features), np.int64(seed), trees)
    return forest.votes >> HALF, forest.votes & LOW_HALF


def _scratch(rows: int, features: int) -> Scratch:
    tally = np.zeros((features, rows + WORD), np.int64)
    return Scratch(
        counts=np.zeros(rows, np.int64),
        bag=np.zeros((2, rows + 1), np.uint32),
        held_out=np.zeros((2, rows + 1), np.uint32),
        features=np.zeros(features, np.uint32),
        tally=tally,
        flat_tally=tally.ravel(),
        starts=np.zeros(rows, np.int64),
        levels=np.zeros((features, rows + LANES), np.uint32),
        below=np.zeros((features, rows + LANES), np.int64),
        gains=np.zeros(rows, np.int64),
        present=np.zeros(features, np.int64),
        nodes=np.zeros((rows + 2, 7), np.int64),
        bit_sets=np.zeros((2 * WORD + 2, 2), np.int64),
    )


@intrinsic
def _bit_count(_context: Any, _word: Any) -> tuple[Any, Callable[..., Any]]:
    return types.int64(types.int64), lambda _c, builder, _s, args: builder.ctpop(args[0])


@kernel
def _draw(key: int, index: int) -> int:
    """Output number `index` of the SplitMix64 generator started at `key`."""
    z = uint64(key) + uint64(index + 1) * uint64(0x9E3779B97F4A7C15)
    z = (z ^ (z >> uint64(30))) * uint64(0xBF58476D1CE4E5B9)
    z = (z ^ (z >> uint64(27))) * uint64(0x94D049BB133111EB)
    return types.int64(z ^ (z >> uint64(31)))


@kernel
def _draw_below(key: int, index: int, bound: int) -> int:
    return (uint64(_draw(key, index)) >> uint64(HALF)) * uint64(bound) >> uint64(HALF)


@kernel
def _draw_features(forest: Forest, key: int, features: Array) -> None:
    """A partial shuffle. Draws 0 and 1 of a key are the children's keys."""
    for j in range(len(features)):
        features[j] = j
    for j in range(forest.features_per_node):
        other = uint64(j) + _draw_below(key, 2 + j, len(features) - j)
        features[j], features[other] = features[other], features[j]


@kernel
def _vote(forest: Forest, copies: int, ones: int, key: int) -> bool:
    if forest.min_leaf > 1:
        return types.int64(_draw_below(key, 0, copies)) < ones
    return 2 * ones + (key & 1) > copies  # the key's last bit settles a tie


@kernel
def _gini_gain(forest: Forest, left: int, left_ones: int, copies: int, ones: int) -> int:
    """The fall in Gini impurity, up to a factor that the node fixes; negative if the cut is barred.

    It comes as a float's bits, which have the same order, and whose maximum vectorises.
    """
    right = copies - left
    allowed = min(left, right) >= forest.min_leaf
    gain = float(left_ones * copies - ones * left) ** 2 / max(left * right, 1)
    signed = gain * allowed + (allowed - 1)  # a branch here would be mispredicted
    return types.int64(np.float64(signed).view(np.int64))


@compiled(_nrt=True, **UNWRAPPED)
def _sort(ranks: Array) -> None:
    ranks.sort()


@kernel
def _tally_counts(forest: Forest, work: Scratch, bag: Array) -> None:
    """For the drawn features, two to a pass: an addition may wait for the last to the same cell."""
    for j in range(0, forest.features_per_node, 2):
        paired = j + 1 < forest.features_per_node
        first, second = work.features[j], work.features[j + paired]
        for i in range(len(bag)):
            row = bag[i]
            counts = work.counts[row]
            work.tally[first, forest.ranks[first, row]] += counts
            work.tally[second, forest.ranks[second, row]] += counts if paired else 0


@kernel
def _tally_bits(forest: Forest, work: Scratch, row: int, bits: int) -> None:
    cells = forest.cells[row]
    for feature in range(len(cells)):
        work.flat_tally[cells[feature]] += bits


@kernel
def _accumulate(forest: Forest, work: Scratch, feature: int, bag: Array, held_out: Array) -> None:
    """Empty the tally of these rows into the list of ranks present, with its running sums."""
    tally, levels, below = work.tally[feature], work.levels[feature], work.below[feature]
    k, total = uint64(0), 0
    if forest.distinct[feature] <= LANES:
        for rank in range(LANES):
            amount = tally[rank]
            total += amount
            levels[k], below[k], tally[rank] = rank, total, 0
            k += uint64(amount != 0)
    else:
        for b in range(_blocks_to_scan(forest, work, feature, bag, held_out)):
            start = work.starts[b]
            block, seen = tally[start:], 0
            for i in range(WORD):
                seen |= (block[i] != 0) << i
            while seen:
                level = uint64(start + _bit_count(~seen & (seen - 1)))
                seen &= seen - 1
                total += tally[level]
                levels[k], below[k], tally[level] = level, total, 0
                k += uint64(1)
    work.present[feature] = k
    for lane in range(LANES):
        below[k + uint64(lane)] = 0  # cuts with no left side, which are barred


@kernel
def _blocks_to_scan(
    forest: Forest, work: Scratch, feature: int, bag: Array, held_out: Array
) -> int:
    """List where the tally's blocks start or, if they outnumber the rows, one for each row."""
    blocks, rows = (forest.distinct[feature] + WORD - 1) // WORD, len(bag) + len(held_out)
    if blocks <= rows:
        for b in range(blocks):
            work.starts[b] = b * WORD
        return blocks
    for i in range(rows):
        work.starts[i] = forest.ranks[feature, bag[i] if i < len(bag) else held_out[i - len(bag)]]
    _sort(work.starts[:rows])
    return rows


@kernel
def _partition(sides: Array, side: int, start: int, end: int, ranks: Array, last_left: int) -> int:
    """Copy a slice to the other side, ranks up to `last_left` first; return where those end."""
    rows, into = sides[side, start:end], sides[1 - side, start:end]
    left, last = uint64(0), uint64(len(rows) - 1)
    for i in range(len(rows)):
        row = rows[i]
        into[left] = into[last + left - uint64(i)] = row  # to both ends, to save a branch
        left += uint64(ranks[row] <= last_left)
    return start + types.int64(left)


@kernel
def _split_bit_set(forest: Forest, work: Scratch, bag: int, ones: int, key: int) -> int:
    """The bits that the best cut sends left, or 0 if there is no cut."""
    copies, class_ones = _bit_count(bag), _bit_count(bag & ones)
    best = -1
    _draw_features(forest, key, work.features)
    for i in range(forest.features_per_node):
        below = work.below[work.features[i]]
        for j in range(work.present[work.features[i]] + LANES - 1 & -LANES):
            left = below[j] & bag
            gain = _gini_gain(forest, _bit_count(left), _bit_count(left & ones), copies, class_ones)
            # With the cut's place packed under its gain, the search is a maximum, and vectorises.
            best = max(best, gain & ~PLACE | PLACE - (i * WORD + j))
    if best < 0:
        return 0
    i, k = divmod(uint64(~best & PLACE), uint64(WORD))
    feature, k = work.features[i], types.int64(k)
    values, levels, below = forest.values[feature], work.levels[feature], work.below[feature]
    above = k + 1
    while (below[above] ^ below[k]) & bag == 0:
        above += 1
    midway = (values[levels[k]] + values[levels[above]]) / 2
    while k + 1 < above and values[levels[k + 1]] <= midway:
        k += 1
    return below[k]


@kernel
def _assign_bits(forest: Forest, work: Scratch, bag: Array, held_out: Array) -> tuple[int, int]:
    """One bit for each held-out row, then one for each copy in the bag: (all, class 1 copies)."""
    for i in range(len(held_out)):
        _tally_bits(forest, work, held_out[i], 1 << i)
    used, ones = len(held_out), 0
    for i in range(len(bag)):
        row = bag[i]
        copies = work.counts[row] & LOW_HALF
        bits = ((1 << copies) - 1) << used
        _tally_bits(forest, work, row, bits)
        ones |= bits * forest.labels[row]
        used += copies
    return (2 << (used - 1)) - 1, ones


@kernel
def _grow_bit_set(forest: Forest, work: Scratch, bag: Array, held_out: Array, key: int) -> None:
    """Grow the whole subtree of a small node, and cast its votes."""
    everyone, ones = _assign_bits(forest, work, bag, held_out)
    for feature in range(len(forest.ranks)):
        _accumulate(forest, work, feature, bag, held_out)
    voters, for_one = (1 << len(held_out)) - 1, 0
    queue, head, tail = work.bit_sets, uint64(0), uint64(1)
    queue[0, 0], queue[0, 1] = everyone, key
    while head < tail:
        node, key = queue[head, 0], queue[head, 1]
        head += uint64(1)
        left = _split_bit_set(forest, work, node & ~voters, ones, key)
        if left == 0:
            for_one |= node * _vote(
                forest, _bit_count(node & ~voters), _bit_count(node & ones), key
            )
            continue
        for side, child in enumerate((node & left, node & ~left)):
            has_zeros, has_ones = child & ~voters & ~ones != 0, child & ones != 0
            for_one |= child * (not has_zeros)
            queue[tail, 0], queue[tail, 1] = child, _draw(key, side)
            tail += uint64(has_zeros & has_ones & (child & voters != 0))
    for i in range(len(held_out)):
        forest.votes[held_out[i]] += 1 + ((for_one >> i & 1) << HALF)


@kernel
def _split_rows(
    forest: Forest, work: Scratch, bag: Array, counts: int, key: int
) -> tuple[int, int, int]:
    """The best cut as (feature, the last rank sent left, the left counts); counts 0 if none."""
    best, feature, k = -1, 0, 0
    _draw_features(forest, key, work.features)
    _tally_counts(forest, work, bag)
    for i in range(forest.features_per_node):
        drawn = work.features[i]
        _accumulate(forest, work, drawn, bag, bag[:0])
        below, cuts, top = work.below[drawn], work.present[drawn] - 1, -1
        for j in range(cuts):
            left, left_ones = below[j] & LOW_HALF, below[j] >> HALF
            gain = _gini_gain(forest, left, left_ones, counts & LOW_HALF, counts >> HALF)
            work.gains[j], top = gain, max(top, gain)
        if top > best:
            best, feature, k = top, types.int64(drawn), cuts
            for j in range(cuts):
                k = min(k, j if work.gains[j] == top else cuts)
    if best < 0:
        return 0, 0, 0
    values = forest.values[feature]
    low, high = types.int64(work.levels[feature, k]), types.int64(work.levels[feature, k + 1])
    midway = (values[low] + values[high]) / 2
    while low + 1 < high:
        middle = (low + high) // 2
        low, high = (middle, high) if values[middle] <= midway else (low, middle)
    return feature, low, work.below[feature, k]


@kernel
def _bootstrap(forest: Forest, work: Scratch, key: int) -> tuple[int, int]:
    """Draw a sample, as counts: (the number of distinct rows in it, its pair of counts)."""
    rows, bag, held_out = len(forest.labels), work.bag[0], work.held_out[0]
    for row in range(rows):
        work.counts[row] = 0
        bag[row] = _draw_below(key, row, rows)  # short loops with one job each vectorise
    for i in range(rows):
        work.counts[bag[i]] += 1
    in_bag, total = uint64(0), 0
    for row in range(rows):
        work.counts[row] *= 1 + (forest.labels[row] << HALF)
        total += work.counts[row]
    for row in range(rows):
        bag[in_bag] = held_out[uint64(row) - in_bag] = row
        in_bag += uint64(work.counts[row] != 0)
    return types.int64(in_bag), total


@kernel
def _store(slot: Array, node: tuple[int, ...]) -> None:
    slot[0], slot[1], slot[2], slot[3], slot[4], slot[5], slot[6] = node


@kernel
def _grow_tree(forest: Forest, work: Scratch, tree_key: int) -> None:
    in_bag, counts = _bootstrap(forest, work, _draw(tree_key, 0))
    root = (0, 0, in_bag, 0, len(forest.labels) - in_bag, counts, _draw(tree_key, 1))
    _store(work.nodes[0], root)
    waiting = 1
    while waiting:
        waiting -= 1
        side, bag_start, bag_end, out_start, out_end, counts, key = work.nodes[waiting]
        bag, held_out = work.bag[side, bag_start:bag_end], work.held_out[side, out_start:out_end]
        copies, ones = counts & LOW_HALF, counts >> HALF
        feature, last_left, left = 0, 0, 0
        if len(held_out) and 0 < ones < copies:
            if copies + len(held_out) <= WORD:
                _grow_bit_set(forest, work, bag, held_out, key)
                continue
            feature, last_left, left = _split_rows(forest, work, bag, counts, key)
        if left == 0:
            vote = 1 + (_vote(forest, copies, ones, key) << HALF)
            for i in range(len(held_out)):
                forest.votes[held_out[i]] += vote
            continue
        ranks = forest.ranks[feature]
        bag_cut = _partition(work.bag, side, bag_start, bag_end, ranks, last_left)
        out_cut = _partition(work.held_out, side, out_start, out_end, ranks, last_left)
        left_node = (1 - side, bag_start, bag_cut, out_start, out_cut, left, _draw(key, 0))
        right_node = (1 - side, bag_cut, bag_end, out_cut, out_end, counts - left, _draw(key, 1))
        _store(work.nodes[waiting], left_node)
        _store(work.nodes[waiting + 1], right_node)
        waiting += 2


@compiled(error_model="numpy", _nrt=False)
def _grow_forest(forest: Forest, work: Scratch, seed: int, trees: int) -> None:
    for tree in range(trees):
        _grow_tree(forest, work, _draw(seed, tree))
