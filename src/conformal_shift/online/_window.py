"""The latest scores, in the arrays that the kernels keep in order."""

import numpy as np
from numpy.typing import ArrayLike

from conformal_shift._checks import Floats
from conformal_shift.online import _kernels
from conformal_shift.online._arguments import as_scores

MOST = 2**31 - 2  # slots are 32-bit numbers


class Window:
    """At most `limit` scores, or all of them if it is None."""

    def __init__(self, limit: int | None, scores: ArrayLike = ()) -> None:
        self.limit, self.seen = min(limit or MOST, MOST), 0
        self.values, self.tree = np.zeros(1), np.zeros((1, 3), np.int32)
        if len(first := as_scores(scores)):
            _kernels.push_all(*self.with_room(len(first)), first)
            self.seen = len(first)

    def __len__(self) -> int:
        return min(self.seen, self.limit)

    def with_room(self, more: int) -> tuple[Floats, _kernels.Tree, int, int]:
        """A kernel's first arguments, for `more` scores. The caller then adds them to `seen`."""
        slots = len(self.values) - 1
        if slots < self.limit and slots < self.seen + more:
            extra = min(max(2 * slots, self.seen + more), self.limit) - slots
            self.values = np.pad(self.values, (0, extra))
            self.tree = np.pad(self.tree, ((0, extra), (0, 0)))
        return self.values, self.tree, self.seen, self.limit

    def push(self, score: float) -> None:
        _kernels.push(*self.with_room(1), score)
        self.seen += 1

    def threshold(self, level: float, scale: float, interpolate: bool) -> float:
        return _kernels.threshold(self.values, self.tree, len(self), level, scale, interpolate)

    def oldest_first(self) -> list[float]:
        return np.roll(self.values[1 : len(self) + 1], -(self.seen % self.limit)).tolist()
