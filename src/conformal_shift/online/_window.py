"""The latest scores, in the arrays that the kernels keep in order."""

import sys
from math import ceil, inf

import numpy as np
from numpy.typing import ArrayLike

from conformal_shift._core.checks import Floats
from conformal_shift.online import _kernels
from conformal_shift.online._arguments import as_scores
from conformal_shift.online._kernels import BLOCK, RING


class Window:
    """At most `limit` scores, or all of them if it is None."""

    def __init__(self, limit: int | None, scores: ArrayLike = ()) -> None:
        self.limit = min(limit or sys.maxsize, sys.maxsize)
        latest = as_scores(scores)[-self.limit :]
        self.values, self.seen = np.array([latest, np.sort(latest)]), len(latest)
        self.turns = np.zeros(0, np.int64)
        self._grow(self.seen + 1)

    def __len__(self) -> int:
        return min(self.seen, self.limit)

    def _grow(self, places: int) -> None:
        blocks = ceil(min(places, self.limit) / BLOCK)
        extra = blocks * BLOCK - self.values.shape[1]
        self.values = np.concatenate([self.values, np.full((2, extra), inf)], axis=1)
        self.turns = np.concatenate([self.turns, np.zeros(blocks - len(self.turns), np.int64)])
        self._room = blocks * BLOCK if blocks * BLOCK < self.limit else sys.maxsize

    def with_room(self, more: int) -> tuple[Floats, _kernels.Turns, int, int]:
        """A kernel's first arguments, for `more` scores. The caller then adds them to `seen`."""
        if self.seen + more > self._room:
            self._grow(max(2 * self._room, self.seen + more))
        return self.values, self.turns, self.seen, self.limit

    def push(self, score: float) -> None:
        if self.seen == self._room:  # asked here, to spare most rounds a call
            self.with_room(1)
        _kernels.push(self.values, self.turns, self.seen, self.limit, score)
        self.seen += 1

    def threshold(self, level: float, scale: float, interpolate: bool) -> float:
        n = self.seen if self.seen < self.limit else self.limit  # as len, without two calls
        return _kernels.threshold(self.values, self.turns, n, level, scale, interpolate)

    def oldest_first(self) -> list[float]:
        return np.roll(self.values[RING, : len(self)], -(self.seen % self.limit)).tolist()
