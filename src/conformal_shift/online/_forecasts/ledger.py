"""Every outcome counted so far, and what each stream has learned from its own.

The outcomes lie in blocks, which a saved ledger unpacks only on demand. So the work of a daily
update does not grow with the history.
"""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cached_property
from math import inf
from typing import Any, Self, TypeAlias

import numpy as np
from numpy.typing import NDArray

from conformal_shift._core.checks import Floats
from conformal_shift.online._forecasts.learners import Learner, learners
from conformal_shift.online._forecasts.settings import Columns, Settings

Records: TypeAlias = NDArray[Any]
Places = NDArray[np.intp]
BLOCK = 50_000  # rows
REACH = 200_000  # how many outcomes before a run's first forecast it has at hand

ROW = [
    ("stream", "<i4"),
    ("time", "<f8"),  # in days since 1970, or the user's own numbers
    ("cutoff", "<f8"),  # its interval may use the outcomes known by then
    ("known", "<f8"),  # its time, or the stream's latest if that is later
    ("forecast", "<f8"),
    ("outcome", "<f8"),
    ("bare", "?"),  # version 1 kept the absolute error alone: here the outcome, with forecast 0
]


@dataclass(frozen=True)
class Block:
    first: float  # the range of `known`
    last: float
    count: int
    rows: Callable[[], Records]
    stored: Any = None  # as the file had it


@dataclass(frozen=True)
class Calendar:
    dated: bool
    day_first: bool | None = None
    monthly: bool = False  # leads are in months


@dataclass
class Ledger:
    settings: Settings
    columns: Columns
    calendar: Calendar | None = None  # until the first table is read
    names: list[list[str]] = field(default_factory=list)  # the values of each label column
    keys: Floats = field(default_factory=lambda: np.empty(0))  # a stream's labels, then its lead
    streams: Records = field(default_factory=lambda: np.empty(0))
    windows: list[Floats] = field(default_factory=list)
    waiting: Records = field(default_factory=lambda: np.empty(0))  # issued, with no outcome yet
    blocks: list[Block] = field(default_factory=list)

    @classmethod
    def empty(cls, settings: Settings, columns: Columns) -> Self:
        ledger = cls(settings, columns, names=[[] for _ in columns.labels])
        ledger.keys = np.empty((0, len(columns.labels) + 1))
        ledger.streams, ledger.waiting = ledger.new_streams(0), np.empty(0, ledger.entry)
        return ledger

    @cached_property
    def learners(self) -> list[Learner]:
        return learners(self.settings)

    @cached_property
    def entry(self) -> np.dtype:
        """A row, with its thresholds at each level, and its stream just before it was counted."""
        levels, learner = len(self.learners), self.learners[0]
        before = [("count", "<i8"), ("largest", "<f8"), ("ticket", "<f8", (levels, learner.ticket))]
        return np.dtype([*ROW, ("q", "<f8", (levels, learner.sides)), *before], align=True)

    def new_streams(self, count: int) -> Records:
        levels = len(self.learners)
        start = {
            "count": 0,
            "delay": 1,  # the most forecasts that were ever open at once
            "latest": -inf,
            "largest": 0.0,  # absolute error
            "low": inf,  # the range of its forecasts and outcomes
            "high": -inf,
            "covered": np.zeros(levels, int),
            "infinite": np.zeros(levels, int),
            "length": np.zeros(levels),  # the sum of the finite ones
            "memory": np.array([learner.memory for learner in self.learners]),
        }
        kinds = {name: np.asarray(value) for name, value in start.items()}
        fields = [(name, f"<{x.dtype.kind}8", x.shape) for name, x in kinds.items()]
        return np.array([tuple(start.values())], fields).repeat(count)

    def since(self, time: float) -> Records:
        """At least all that became known from `time` on, and the REACH outcomes before that."""
        start, found = inf, 0
        for block in sorted(self.blocks, key=lambda block: -block.first):
            if found >= REACH:
                break
            start, found = block.first, found + block.count * (block.last < time)
        chosen = [block.rows() for block in self.blocks if block.last >= min(start, time)]
        return joined(np.empty(0, self.entry), *chosen)

    def adding(self, entries: Records) -> Self:
        if not len(entries):
            return self
        blocks = list(self.blocks)
        if blocks and blocks[-1].count < BLOCK:
            entries = joined(blocks.pop().rows(), entries)
        entries = entries.take(np.argsort(entries["known"], kind="stable"))
        blocks += [_block(entries[i : i + BLOCK]) for i in range(0, len(entries), BLOCK)]
        return replace(self, blocks=blocks)

    def reopening(self, chosen: Places) -> tuple[Self, Records]:
        """The ledger as if these streams had never had a row, and their rows."""
        counted, streams, windows = self.since(-inf), self.streams.copy(), list(self.windows)
        streams[chosen] = self.new_streams(1)
        for stream in chosen:
            windows[stream] = np.empty(0)
        theirs, waits = (np.isin(rows["stream"], chosen) for rows in (counted, self.waiting))
        rows = as_rows(joined(counted[theirs], self.waiting[waits]))
        rows["known"] = rows["time"]
        rest = replace(self, streams=streams, windows=windows, waiting=self.waiting[~waits])
        return replace(rest, blocks=[]).adding(counted[~theirs]), rows


def _block(entries: Records) -> Block:
    return Block(entries["known"][0], entries["known"][-1], len(entries), lambda: entries)


def as_rows(records: Records, kind: Any = ROW) -> Records:
    """The fields of ROW, in records of this kind."""
    rows = np.zeros(len(records), kind)
    for name, _ in ROW:
        rows[name] = records[name]
    return rows


def joined(*parts: Records) -> Records:
    """As bytes, which is many times quicker than field by field."""
    whole = np.dtype((np.void, parts[0].itemsize))
    return np.concatenate([part.view(whole) for part in parts]).view(parts[0].dtype)


def pairs(first: NDArray[Any], second: NDArray[Any]) -> NDArray[np.complex128]:
    """NumPy orders complex numbers by one part and then the other, so pairs can be searched."""
    both = np.empty(len(first), complex)
    both.real, both.imag = first, second
    return both


def find(rows: Records, among: Records) -> Places:
    """For each row, the place of that with the same stream and time, or -1."""
    if not len(among):
        return np.full(len(rows), -1)
    wanted, held = (pairs(x["stream"], x["time"]) for x in (rows, among))
    order = np.lexsort((among["time"], among["stream"]))
    near = order[np.searchsorted(held[order], wanted).clip(max=len(held) - 1)]
    return np.where(held[near] == wanted, near, -1)


def errors(rows: Records) -> Floats:
    return rows["outcome"] - rows["forecast"]
