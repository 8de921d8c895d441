"""Covariate clusters. The poster names them without a definition; both readings here are ours."""

from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from itertools import accumulate
from math import prod

import numpy as np
from numpy.typing import ArrayLike

from conformal_shift._core.checks import Floats, as_count
from conformal_shift._core.exchangeable import logs, normalised, quantile_with_infinity

MOST_CELLS = 30_000_000  # in all the tables together: half a gigabyte


def cluster_weights(
    clusters: Iterable[Hashable], source: Mapping[Hashable, float], target: Mapping[Hashable, float]
) -> Floats:
    """w = q(c) / p(c) for each row's cluster c, when only the clusters' shares shift.

    `source` and `target` give each cluster's share. A cluster that the source lacks weighs
    infinity, and one that the target lacks weighs 0.

    Guarantee: with the true shares, these weights give `conformal_threshold` its coverage.

    Assumptions: within each cluster, the law of (X, Y) is the same in source and target.

    Examples:
        >>> cluster_weights("nsn", source={"n": 0.8, "s": 0.2}, target={"n": 0.5, "s": 0.5})
        array([0.625, 2.5  , 0.625])
    """
    if not all(0 <= share < np.inf for share in (*source.values(), *target.values())):
        raise ValueError("the shares in source and target must be finite and not negative")
    ratio = dict.fromkeys(target, np.inf)
    ratio |= {c: target.get(c, 0) / p for c, p in source.items() if p}
    try:
        return np.array([ratio[cluster] for cluster in clusters], dtype=float)
    except KeyError as error:
        raise ValueError(f"the cluster {error} has no share in source or target") from None


def group_probabilities(
    sizes: Sequence[int], weights: ArrayLike, test_weights: ArrayLike
) -> Floats:
    """For calibration points from several groups of fixed sizes, the p_i of each test point.

    Row i of `weights` holds the G groups' weight functions at calibration point i, then the
    target's. `test_weights` holds the same for each test point. The result has a row for each
    test point: the n calibration points' probabilities, then its own. The tables cost n times the
    product of (size + 1) over all groups but the largest, which may be 30 million at most.

    Guarantee: equal to `exchangeable_probabilities` of the same points, up to rounding.

    Assumptions: points are independent, exactly `sizes[g]` come from group g, and each weight
    function is that group's density against one common reference.

    Examples:
        >>> z = np.arange(1, 6)
        >>> w = np.column_stack([z**0, z, z**2])
        >>> (2279 * group_probabilities([2, 2], w[:4], w[4:])).round(9).tolist()
        [[71.0, 236.0, 441.0, 656.0, 875.0]]
    """
    return np.array(list(_probabilities(sizes, weights, test_weights)))


def group_threshold(
    scores: ArrayLike,
    alpha: float,
    sizes: Sequence[int],
    weights: ArrayLike,
    test_weights: ArrayLike,
) -> Floats:
    """One conformal threshold for each test point, from `group_probabilities`.

    Guarantee: a test score is at most its threshold with probability at least 1 - alpha.

    Assumptions: those of `group_probabilities`; the law of Y given X is the same everywhere; and
    the score does not use a point's group.

    Examples:
        >>> group_threshold(range(1, 10), 0.1, [4, 5], np.ones((9, 3)), np.ones((1, 3)))
        array([9.])
    """
    chances = _probabilities(sizes, weights, test_weights)
    return np.array([quantile_with_infinity(scores, alpha, p) for p in chances])


def _probabilities(
    sizes: Sequence[int], weights: ArrayLike, test_weights: ArrayLike
) -> Iterator[Floats]:
    sizes = [as_count(size, "each of sizes") for size in sizes]
    log_w, log_test = logs(weights, "weights"), logs(test_weights, "test_weights")
    n, G = sum(sizes), len(sizes)
    if log_w.shape != (n, G + 1) or log_test.shape[1:] != (G + 1,):
        raise ValueError(f"weights must have shape {(n, G + 1)}, and test_weights {G + 1} columns")
    order = np.argsort(sizes)  # the last group's count is implied, so let that be the largest
    whole, without = _coefficients(log_w[:, order], sorted(sizes))
    for z in log_test:
        calibration = log_w[:, -1] + np.logaddexp.reduce(without + z[order], axis=1)
        yield normalised(np.append(calibration, z[-1] + whole))


def _coefficients(log_w: Floats, sizes: list[int]) -> tuple[float, Floats]:
    """In logs: c(n) of all the points, and for each i and g, c(n - e_g) of all but point i.

    c_S(k) is the coefficient of t^k in the product over S of sum_g t_g w_g(z). Points are left
    out by joining prefix and suffix tables, since polynomial division is unstable.
    """
    shape = [size + 1 for size in sizes[:-1]] or [1]
    if len(log_w) * prod(shape) > MOST_CELLS:
        raise ValueError(f"groups of sizes {sizes} need more than {MOST_CELLS:,} table cells")
    empty = np.full(shape, -np.inf)
    empty.flat[0] = 0
    suffixes = list(accumulate(log_w[::-1], _with_point, initial=empty))
    whole, without, prefix = suffixes.pop().flat[-1], np.empty(log_w.shape), empty
    for i, point in enumerate(log_w):
        rest = np.flip(suffixes.pop())  # cell k of it is the suffix's cell n - k
        pairs = [prefix[_cut(g, 0, -1)] + rest[_cut(g, 1, None)] for g in range(len(sizes) - 1)]
        without[i] = [np.logaddexp.reduce(terms, axis=None) for terms in [*pairs, prefix + rest]]
        prefix = _with_point(prefix, point)
    return whole, without


def _with_point(table: Floats, log_w: Floats) -> Floats:
    """c_new(k) = sum over g of w_g(z) c_old(k - e_g)."""
    grown = table + log_w[-1]
    for g, log_weight in enumerate(log_w[:-1]):
        moved = grown[_cut(g, 1, None)]
        np.logaddexp(moved, table[_cut(g, 0, -1)] + log_weight, out=moved)
    return grown


def _cut(axis: int, start: int, stop: int | None) -> tuple[slice, ...]:
    return (*[slice(None)] * axis, slice(start, stop))
