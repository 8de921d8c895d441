"""What `forecast_intervals` returns."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, field
from math import pi

import numpy as np
import pandas as pd

from conformal_shift._core.intervals import covers
from conformal_shift.online._forecasts import storage
from conformal_shift.online._forecasts.borrowing import youth
from conformal_shift.online._forecasts.counting import ends_of
from conformal_shift.online._forecasts.learners import SATURATION
from conformal_shift.online._forecasts.ledger import ROW, Ledger

GUARANTEES = {
    "aci": "Whatever the outcomes, after T of them the miss rate is at most alpha + "
    "(max(alpha, 1 - alpha) / gamma + h) / T, where h is the most forecasts ever open at once.",
    "pid": "Whatever the outcomes, after T of them the miss rate is at most alpha + "
    "pi / ln T + 2 (h + 1) / T, where h is the most forecasts ever open at once.",
    "dtaci": "DtACI has no bound on its miss rate.",
    "mvp": "MVP's coverage tends to its goal, but its bound says nothing at these lengths.",
}
ROLES = ("series", "within", "lead")


@dataclass(frozen=True)
class ForecastIntervals:
    intervals: pd.DataFrame
    warnings: list[str]
    new_outcomes: int
    _ledger: Ledger = field(repr=False)

    @property
    def guarantee(self) -> str:
        return GUARANTEES[self._ledger.settings.method]

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the state, whole or not at all."""
        if self._ledger.columns.time is None:
            raise ValueError("a state needs `time`, to tell new rows from those already counted")
        storage.write(self._ledger, path)

    def coverage(self, by: str | Sequence[str] = ROLES) -> pd.DataFrame:
        """A row for each level and each value of `by`, over all the outcomes ever counted."""
        roles = [by] if isinstance(by, str) else list(by)
        if unknown := set(roles) - set(ROLES):
            raise ValueError(f"by takes {', '.join(ROLES)}, not {unknown.pop()!r}")
        ledger, labels = self._ledger, self._labels(roles)
        streams, parts = ledger.streams, []
        for level, alpha in enumerate(ledger.settings.alpha):
            sums = {name: streams[name][:, level] for name in ("covered", "infinite", "length")}
            spare = self._spare_misses(alpha)
            frame = pd.DataFrame({"outcomes": streams["count"], **sums, "spare": spare})
            keys = [pd.Series(alpha, frame.index, name="alpha"), *labels]
            parts.append(frame.groupby(keys, sort=False).sum())
        total = pd.concat(parts)
        outcomes = total["outcomes"].where(total["outcomes"] > 0)
        return total[["outcomes"]].assign(
            coverage=total["covered"] / outcomes,
            infinite_share=total["infinite"] / outcomes,
            mean_length=total["length"] / (outcomes - total["infinite"]),
            bound=total["spare"] / outcomes,
        )

    def _labels(self, roles: Sequence[str] = ROLES) -> list[pd.Series]:
        """Of each stream."""
        ledger, columns = self._ledger, self._ledger.columns
        wanted = [name for role in roles if role != "lead" for name in getattr(columns, role)]
        labels = [
            pd.Series(np.array(names, object)[codes.astype(int)], name=name)
            for name, names, codes in zip(columns.labels, ledger.names, ledger.keys.T, strict=False)
            if name in wanted
        ]
        lead = pd.Series(ledger.keys[:, -1], name=columns.lead or "lead")
        return labels + [lead] * ("lead" in roles and columns.issued is not None)

    def _spare_misses(self, alpha: float) -> np.ndarray:
        """The most by which each stream's misses can exceed alpha T."""
        settings, streams = self._ledger.settings, self._ledger.streams
        T, h = streams["count"], streams["delay"]
        borrowed = youth(alpha) * bool(self._ledger.columns.labels)
        if settings.method == "aci" and settings.gamma:
            spare = max(max(alpha, 1 - alpha) / settings.gamma, borrowed) + h
        elif settings.method == "pid":
            spare = 2 * (np.maximum(pi * SATURATION / 2 * T / np.log(T.clip(2)), borrowed) + h + 1)
        else:
            spare = np.full(len(T), np.inf)
        return np.where(T > 0, spare, 0)

    def _recent(self) -> pd.DataFrame:
        """The latest outcomes by time, with their intervals at the first level."""
        rows = self._ledger.since(np.inf)
        ends = ends_of(rows, rows["q"], self._ledger.settings)[0]
        frame = pd.DataFrame({name: rows[name] for name, _ in ROW})
        frame["lower"], frame["upper"], frame["covered"] = *ends.T, covers(ends, rows["outcome"])
        return frame.sort_values(["time", "stream"], ignore_index=True)
