"""What differs between two runs' claims and summaries."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Mapping
from csv import DictReader
from dataclasses import dataclass
from io import StringIO
from math import hypot, isclose

from conformal_shift._replication.common.claims import FEWEST_TO_DIFFER, STANDARD_ERRORS
from conformal_shift._replication.pipeline.project import CLAIMS

SAME, WITHIN, SHORT = "identical", "within Monte Carlo error", "differ, from too few trials to tell"
BEYOND, REVERSED, ALONE = "beyond Monte Carlo error", "with the verdict reversed", "in one run only"
LAST_DIGIT = 1e-5  # the tables hold six significant digits


@dataclass(frozen=True)
class Value:
    value: float
    standard_error: float
    trials: int
    verdict: str = ""

    def __str__(self) -> str:
        verdict = f", {self.verdict}" if self.verdict else ""
        return f"{self.value:g} (standard error {self.standard_error:.2g}{verdict})"


def compare_runs(fresh: Mapping[str, str], earlier: Mapping[str, str]) -> tuple[list[str], bool]:
    """From each run's tables as text, by path: (what to tell the user, whether the runs agree)."""
    for run, name in ((fresh, "the folder"), (earlier, "the run to compare against")):
        if CLAIMS not in run:
            raise ValueError(f"{name} has no {CLAIMS} of its own: run `conformal-shift replicate`")
        if emptied := [path for path, text in run.items() if len(text.strip().splitlines()) < 2]:
            raise ValueError(f"{emptied[0]} in {name} has no rows")
    lines, agree, compared = [], True, 0
    for path in sorted({*fresh, *earlier}, key=lambda path: (path != CLAIMS, path)):
        new, old = (_values(path, run.get(path, "")) for run in (fresh, earlier))
        kinds = {name: _kind(new.get(name), old.get(name)) for name in old | new}
        counts = ", ".join(f"{count} {kind}" for kind, count in Counter(kinds.values()).items())
        lines.append(f"{path}: {counts}")
        compared += sum(kind != ALONE for kind in kinds.values())
        for name, kind in kinds.items():
            if kind in (BEYOND, REVERSED):
                lines.append(f"  {name}: was {old[name]}, is {new[name]}")
                agree = False
    if not compared:
        raise ValueError("the two runs have no value in common, so nothing was compared")
    ending = f"Of {compared} shared values, none is reversed or moved beyond Monte Carlo error."
    return [*lines, ending if agree else "The runs differ: see the indented lines."], agree


def _kind(new: Value | None, old: Value | None) -> str:
    if new is None or old is None:
        return ALONE
    if {new.verdict, old.verdict} == {"replicated", "differs"}:
        return REVERSED
    if isclose(new.value, old.value, rel_tol=LAST_DIGIT, abs_tol=1e-12):
        return SAME
    if new.trials != old.trials and min(new.trials, old.trials) < FEWEST_TO_DIFFER:
        return SHORT
    allowed = STANDARD_ERRORS * hypot(new.standard_error, old.standard_error)
    return WITHIN if abs(new.value - old.value) <= allowed else BEYOND


def _values(path: str, text: str) -> dict[str, Value]:
    try:
        return dict((_claims if path == CLAIMS else _summary)(DictReader(StringIO(text))))
    except (KeyError, ValueError, TypeError) as error:
        raise ValueError(f"{path} is not as the pipeline wrote it (at {error})") from None


def _claims(rows: DictReader[str]) -> Iterator[tuple[str, Value]]:
    for row in rows:
        if row["verdict"] != "not run":
            numbers = float(row["ours"]), float(row["standard_error"]), int(row["trials"])
            yield f"{row['study']}: {row['claim']}", Value(*numbers, row["verdict"])


def _summary(rows: DictReader[str]) -> Iterator[tuple[str, Value]]:
    for row in rows:
        groups = list(row)[: list(row).index("metric")]
        label = ", ".join(f"{group} {row[group]}" for group in groups)
        for statistic in ("mean", "median"):
            numbers = float(row[statistic]), float(row[f"{statistic}_se"]), int(row["trials"])
            yield f"{label}: {statistic} of {row['metric']}", Value(*numbers)
