"""One trial's rows: train, test, and a sample of test that is shifted by exponential tilting."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from conformal_shift._core.checks import Floats, as_count
from conformal_shift.experiment._streams import Streams
from conformal_shift.experiment._table import chosen_table

Rows = NDArray[np.intp]
Sample = Literal["test", "shift"]


class Split(NamedTuple):
    train: Rows
    test: Rows
    shift: Rows


@dataclass(frozen=True, eq=False)
class Trial:
    """One draw of the experiment's rows, from `draw_trial`.

    Attributes:
        X: The whole table's features, transformed, as an array.
        y: Its responses.
        w: The true density ratio at each of its rows, scaled to a largest value of 1.
        b: The tilt, one coefficient for each feature.
        train: The numbers of the training rows: a random half of the table.
        test: The other half.
        shift: Drawn from `test` with chances in proportion to `w`. Rows repeat.
    """

    streams: Streams
    X: Floats = field(repr=False)
    y: Floats = field(repr=False)
    w: Floats = field(repr=False)
    b: Floats
    train: Rows = field(repr=False)
    test: Rows = field(repr=False)
    shift: Rows = field(repr=False)

    def true_ratio(self, X: ArrayLike) -> Floats:
        """exp(b . x) for any rows like those of `X`, on the scale of `w`: a `density_ratio`."""
        return np.exp(np.asarray(X) @ self.b - (self.X @ self.b).max())

    def rows(self, sample: Sample) -> Rows:
        """The numbers of the rows of "test" or of "shift"."""
        return {"test": self.test, "shift": self.shift}[sample]


def draw_trial(
    number: int,
    seed: int = 0,
    *,
    X: Any = None,
    y: Any = None,
    tilt: Mapping[Any, float] | None = None,
    transforms: Mapping[Any, str] | None = None,
) -> Trial:
    """The trial of this number, from 1, that `run_trials` and the pipeline use.

    The other arguments are those of `run_trials`.

    Examples:
        >>> trial = draw_trial(17, seed=0)
        >>> trial.X[trial.train].shape, set(trial.shift) <= set(trial.test)
        ((752, 5), True)
    """
    study, table = chosen_table(X, y, tilt, transforms)
    streams = Streams(as_count(seed, "seed", least=0), study, as_count(number, "number"))
    return Trial(streams, *table, *draw_split(table.w, streams("split")))


def draw_split(w: Floats, rng: np.random.Generator) -> Split:
    train, test = halves(np.arange(len(w)), rng)
    return Split(train, test, rejection_passes(test, w, rng))


def halves(rows: Rows, rng: np.random.Generator) -> tuple[Rows, Rows]:
    """A random split in two; the first half takes an odd row."""
    shuffled, first = rng.permutation(rows), (len(rows) + 1) // 2
    return shuffled[:first], shuffled[first:]


def rejection_passes(rows: Rows, w: Floats, rng: np.random.Generator) -> Rows:
    """Whole passes that keep a row with chance w / max w, until they exceed a quarter of rows."""
    chance = w[rows] / w[rows].max()
    passes, kept = [], 0
    while kept <= len(rows) / 4:
        passes.append(rows[rng.random(len(rows)) < chance])
        kept += len(passes[-1])
    return np.concatenate(passes)
