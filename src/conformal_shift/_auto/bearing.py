"""Which rows outside the labelled data must get a trivial answer, and which columns do not matter.

A column bears on the answers if shuffling it among held-out rows makes them worse. Its bearing is
how far they then move, for a change of one standard deviation, in half-lengths of an interval.
"""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from conformal_shift._core.checks import Floats
from conformal_shift._ratios.encoding import Matrix
from conformal_shift._tables.frames import Column
from conformal_shift._tables.table import listing
from conformal_shift._trust import support
from conformal_shift._trust.balance import measure_shift
from conformal_shift._trust.evidence import Finding
from conformal_shift._trust.verdict import FEWEST_ROWS

MOST_ROWS, MOST_COLUMNS = 1_000, 30
STANDARD_ERRORS = 2.5
HARMFUL = 0.25  # half-lengths; a bias of this size takes 90% of normal errors down to 87%
IDLE = "have no bearing on the labelled rows' errors"
SEPARATING = 0.5  # a gap between the tables


class Support:
    """Until `weigh` has found their columns' bearing, all rows past a limit are refused."""

    def __init__(self, labelled: Sequence[Column], target: Sequence[Column], alpha: float) -> None:
        self.limits = self.refusals = support.limits(labelled, target, alpha)
        self.alpha, self.ranges = alpha, dict[int, tuple[Any, Any]]()
        self.dropped: list[Any] = []
        self.notes: list[Finding] = []

    def refused(self, columns: Sequence[Column]) -> Any:
        return support.outside(support.breaches(self.refusals, columns), len(columns[0].values))

    def clipped(self, X: Matrix) -> Matrix:
        """So that no model extrapolates along a column without bearing."""
        for place, (low, high) in self.ranges.items():
            X[:, place] = np.clip(X[:, place], low, high)
        return X

    def weigh(
        self, predictor: Any, X: Matrix, y: Floats, labelled: list[Column], target: list[Column]
    ) -> None:
        past, separating = self._suspects(labelled, target)
        places = {column.name: place for place, column in enumerate(labelled)}
        names = list(dict.fromkeys([*separating, *past]))[:MOST_COLUMNS]
        found = _bearings(predictor, X, y, [places[name] for name in names])
        bearing = dict(zip(names, found, strict=True))
        self.limits = [limit for limit in self.limits if bearing.get(limit.column) != 0]
        self.refusals = [
            _relaxed(limit, labelled[places[limit.column]], bearing.get(limit.column, np.inf))
            for limit in self.limits
        ]
        idle = [places[name] for name in names if bearing[name] == 0]
        numbers = [place for place in idle if labelled[place].kind != "category"]
        self.ranges = {place: (np.nanmin(X[:, place]), np.nanmax(X[:, place])) for place in numbers}
        self.dropped = [name for name in separating if bearing.get(name) == 0]
        fixed = [name for name in self.dropped if _is_constant(labelled[places[name]])]
        self.notes = [
            *_assumption("doubtful", fixed, "never vary in the labelled rows"),
            *_assumption("note", [n for n in self.dropped if n not in fixed], IDLE),
        ]

    def _suspects(
        self, labelled: list[Column], target: list[Column]
    ) -> tuple[list[Any], list[Any]]:
        """The columns in which any target row is outside, and those that separate the tables."""
        found, rows = support.breaches(self.limits, target), len(target[0].values)
        if rows < FEWEST_ROWS:
            return [breach.column for breach in found], []
        equal, everyone = np.ones(len(labelled[0].values)), np.ones(rows, bool)
        shifts = (
            measure_shift(*pair, equal, everyone) for pair in zip(labelled, target, strict=True)
        )
        separating = [breach.column for breach in found if breach.rows.mean() >= self.alpha / 2]
        separating += [s.target.name for s in shifts if max(s.gap, 1 - s.overlap) >= SEPARATING]
        return [breach.column for breach in found], list(dict.fromkeys(separating))


def _bearings(predictor: Any, X: Matrix, y: Floats, places: list[int]) -> list[float]:
    if not places:
        return []
    rng = np.random.default_rng(0)
    chosen = rng.permutation(len(predictor.rows))[:MOST_ROWS]
    rows, Z = predictor.rows[chosen], predictor.held_out[chosen]
    shuffled = np.tile(X[rows], (len(places), 1, 1))
    for copy, place in zip(shuffled, places, strict=True):
        copy[:, place] = np.roll(copy[:, place], 1)
    described = predictor.describe(
        shuffled.reshape(-1, X.shape[1]), None, np.tile(rows, len(places))
    )

    def bearing(other: Floats) -> float:
        harm = predictor.losses(other, y[rows]) - predictor.losses(Z, y[rows])
        movement = predictor.movement(Z, other) / np.sqrt(2)  # two draws differ by so many
        shown = harm.mean() > STANDARD_ERRORS * harm.std() / np.sqrt(len(harm))
        return movement if shown or movement > 2 * HARMFUL else 0.0

    return [bearing(other) for other in np.split(described, len(places))]


def _relaxed(limit: support.Limit, column: Column, bearing: float) -> support.Limit:
    """To where a wrong guess of the column's effect would do harm."""
    if limit.side in ("new", "missing"):
        return limit if bearing >= HARMFUL else limit._replace(side="above", bound=np.inf)
    reach = HARMFUL / bearing * np.nanstd(column.values)
    if limit.side == "above":
        return limit._replace(bound=max(limit.bound, limit.edge + reach))
    return limit._replace(bound=min(limit.bound, limit.edge - reach))


def _is_constant(column: Column) -> bool:
    return len(np.unique(column.values)) == 1


def _assumption(level: Any, names: list[Any], why: str) -> Iterator[Finding]:
    if names:
        yield Finding(
            level,
            f"Columns that separate the tables but {why} were left out of the weights, and cost no "
            f"row its answer: {listing(map(str, names))}. This assumes that they have no bearing "
            "in the target.",
        )
