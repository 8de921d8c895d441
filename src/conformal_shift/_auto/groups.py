"""Rows that belong together, and so stay on one side of every split and fold."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.sparse.csgraph import connected_components
from sklearn.neighbors import NearestNeighbors

from conformal_shift._core.checks import Floats
from conformal_shift._core.rows import fingerprints
from conformal_shift._ratios.encoding import Matrix
from conformal_shift._tables.frames import Column
from conformal_shift._tables.table import Mask, Rows
from conformal_shift._trust.evidence import Finding
from conformal_shift._trust.verdict import FEWEST_ROWS

RARE = 0.05  # expected copies of a row, if its columns were independent
MOST_SEARCHED, QUERIES = 20_000, 300
ADVICE = (
    "If the rows come in groups, such as visits of one patient, name them with --group (groups=)."
)


def codes_of(labels: Any, rows: int) -> Rows:
    """A row without a label is a group of its own."""
    codes = pd.factorize(pd.DataFrame(labels).iloc[:, 0])[0]
    if len(codes) != rows:
        raise ValueError(f"groups has {len(codes):,} values for {rows:,} rows")
    return np.where(codes < 0, codes.max() + 1 + np.arange(rows), codes)


def joined(*groupings: Rows) -> Rows:
    """Rows are together if any grouping, or any chain of them, has them together."""
    rows = np.arange(len(groupings[0]))
    firsts = [np.unique(g, return_index=True, return_inverse=True)[1:] for g in groupings]
    ends = np.tile(rows, len(firsts)), np.concatenate([first[back] for first, back in firsts])
    links = sparse.coo_matrix((np.ones(len(ends[0])), ends), (len(rows), len(rows)))
    return connected_components(links, directed=False)[1].astype(np.intp)


def copies(X: Matrix, y: Floats) -> Rows:
    """Equal rows are copies unless their values are so common that chance would repeat them."""
    own, same_x = np.arange(len(y)), pd.factorize(fingerprints(X))[0]
    if same_x.max() + 1 == len(y):
        return own
    expected = np.log(len(y)) + sum(_log_shares(x) for x in X.T)
    same_row = pd.factorize(fingerprints(np.column_stack([same_x, y])))[0]
    rare_x, rare_row = expected < np.log(RARE), expected + _log_shares(y) < np.log(RARE)
    return joined(np.where(rare_x, same_x, -1 - own), np.where(rare_row, same_row, -1 - own))


def _log_shares(x: Any) -> Floats:
    codes = pd.factorize(x, use_na_sentinel=False)[0]
    return np.log(np.bincount(codes)[codes] / len(codes))


def undeclared(
    labelled: Sequence[Column], target: Sequence[Column], y: Floats, classes: bool
) -> tuple[Column, Rows] | None:
    """A column whose values recur, with responses that are alike, and are new in the target."""
    if len(target[0].values) < FEWEST_ROWS:
        return None
    found = []
    for column, new in zip(labelled, target, strict=True):
        x = np.where(np.isnan(column.values), np.inf, column.values)
        order = np.argsort(x, kind="stable")
        twins = (x[order][1:] == x[order][:-1]) & np.isfinite(x[order][1:])
        if min(twins.sum(), (~twins).sum()) < FEWEST_ROWS or twins.mean() < 0.2:
            continue
        if np.mean(~np.isin(new.values, x) & ~np.isnan(new.values)) > 0.5:
            steps = np.abs(np.diff(y[order]))
            found.append((_likeness(np.sign(steps) if classes else steps, twins), column))
    likeness, column = min(found, key=lambda pair: pair[0], default=(1.0, labelled[0]))
    return (column, codes_of(column.values, len(y))) if likeness < 0.85 else None


def _likeness(steps: Floats, twins: Mask) -> float:
    """How far responses differ within a value, at most, over how far between neighbours."""
    within, between = steps[twins], steps[~twins]
    error = np.sqrt(within.var() / len(within) + between.var() / len(between))
    return float((within.mean() + 2 * error) / between.mean()) if between.any() else 1.0


def near_copies(X: Matrix, X_target: Matrix, groups: Rows) -> Iterator[Finding]:
    """Labelled rows with a close neighbour, unlike the target's, give away their errors."""
    X = X[np.unique(groups, return_index=True)[1]]
    if X.shape[1] < 3 or len(X_target) < FEWEST_ROWS or not 100 <= len(X) <= MOST_SEARCHED:
        return
    search = NearestNeighbors(n_neighbors=31).fit(np.nan_to_num(X))
    own, other = (
        np.median(search.kneighbors(np.nan_to_num(rows[:: 1 + len(rows) // QUERIES]))[0], axis=0)
        for rows in (X, X_target)
    )
    # Among independent rows, even on a line, no neighbour is three times as far as the last.
    if own[1] < other[0] / 3 and (own[2:] > 3 * own[1:-1]).any():
        text = "Labelled rows have near copies that the target's lack, so coverage may fall short."
        yield Finding("doubtful", f"{text} {ADVICE}")
