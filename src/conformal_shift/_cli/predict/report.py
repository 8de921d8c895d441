"""The report of `predict`, as a page and as JSON."""

from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from conformal_shift._cli.predict import figures
from conformal_shift._display.canvas import png
from conformal_shift._display.render import as_json, render
from conformal_shift._tables.table import Table
from conformal_shift._tables.writing import renamed
from conformal_shift._trust.balance import Shift
from conformal_shift._trust.diagnostics import Diagnostics
from conformal_shift._trust.evidence import coverage_of
from conformal_shift._trust.wording import median, percent

FEATURES_RANKED, FEATURES_DRAWN, MOST_CATEGORIES, ROWS_LISTED = 12, 4, 8, 200
NOTICEABLE = 0.05  # a difference in shares


@dataclass
class Report:
    model: Any
    diagnostics: Diagnostics
    y: pd.Series
    target: Table
    paths: list[Path]
    notes: list[str]
    by: pd.DataFrame | None

    def __post_init__(self) -> None:
        self.found = self.diagnostics._evidence
        self.warnings = [*self.notes, *self.diagnostics.warnings]

    @property
    def summary(self) -> str:
        found, sizes = self.found, self.found.levels[self.found.alpha][1]
        text = (
            f"The {found.noun} aim to hold {percent(1 - found.alpha)} of the target's responses. "
        )
        if found.noun == "sets":
            full = percent(np.mean(sizes == len(self.model.classes_)))
            text += f"Their mean size is {sizes.mean():.3g}, and {full} hold every class."
        else:
            infinite = percent(self.diagnostics.infinite_share)
            text += f"Their median length is {median(sizes)}, and {infinite} are infinite."
        if (known := found.finite_coverage) is not None:
            which = "Those that are not trivial" if found.unbounded.any() else "They"
            text += f" {which} hold {percent(known.share)} of the {known.rows:,} that are known."
        return text

    def json(self) -> str:
        known = {name: value for name, value in asdict(self.diagnostics).items() if value == value}
        record = known | {
            "warnings": self.warnings,
            "guarantee": self.model.guarantee_,
            "levels": self._levels(),
            "method": self.model.choices_,
            "change_p_value": getattr(self.model, "change_p_value_", None),
            "by": self._groups(),
        }
        return as_json(record)

    def page(self) -> str:
        found, flagged = self.found, np.flatnonzero(self.found.cautions != "")
        listed = flagged[:ROWS_LISTED]
        return render(
            "_cli/predict/page.html",
            **vars(self),
            summary=self.summary,
            levels=self._levels(),
            groups=self._groups(),
            plain_coverage=coverage_of(found.plain[0]),
            renamed=renamed(self.target.columns, [*found.table, *["caution"] * bool(len(flagged))]),
            flagged=len(flagged),
            listed=list(zip(self.target.row_numbers[listed], found.cautions[listed], strict=True)),
            ranked=found.shifts[:FEATURES_RANKED],
            drawn=[self._distribution(shift) for shift in self._drawn()],
            gaps=[s for s in found.shifts if np.ptp(s.missing) >= NOTICEABLE][:FEATURES_RANKED],
            weights=png(figures.weights, found.weights, found.test_weights)
            if self._weighted
            else None,
            sizes=self._sizes(),
            percent=percent,
            median=median,
        )

    @property
    def _weighted(self) -> bool:
        return bool(np.ptp(self.found.weights))

    def _levels(self) -> list[dict[str, Any]]:
        return [
            {
                "alpha": alpha,
                "coverage": (known := coverage_of(covered)) and known.share,
                "median_size": float(np.median(sizes)),
            }
            for alpha, (covered, sizes) in self.found.levels.items()
        ]

    def _groups(self) -> list[dict[str, Any]]:
        rows = {} if self.by is None else self.by.to_dict("index")
        return [{"value": _label(value), **row} for value, row in rows.items()]

    def _drawn(self) -> list[Shift]:
        """The most shifted features, and among them a category if any has shifted."""
        shifts = self.found.shifts
        others = (s for s in shifts if s.target.kind == "category" and s.gap >= NOTICEABLE)
        first, category = shifts[:FEATURES_DRAWN], next(others, None)
        return [*first, category] if category and all(s is not category for s in first) else first

    def _distribution(self, shift: Shift) -> dict[str, Any]:
        column, w = shift.target, self.found.weights if self._weighted else None
        known, new = shift.labelled.values, column.values
        if column.kind != "category":
            return {
                "name": column.name,
                "image": png(figures.numbers, known, new, w, column.kind == "date"),
            }
        samples = [(known, None), (new, None), *[(known, w)] * self._weighted]
        counts = np.array([np.bincount(x.astype(int), v, len(column.levels)) for x, v in samples])
        shares = counts / counts.sum(axis=1, keepdims=True)
        shown = np.argsort(-np.abs(shares[0] - shares[1]), kind="stable")[:MOST_CATEGORIES]
        return {"name": column.name, "bars": [(column.show(i), shares[:, i]) for i in shown]}

    def _sizes(self) -> bytes | None:
        sizes = self.found.levels[self.found.alpha][1]
        if self.found.noun == "sets":
            return png(figures.set_sizes, sizes)
        return None if np.isinf(sizes).all() else png(figures.lengths, sizes)


def _label(value: Any) -> str:
    if isinstance(value, pd.Interval):
        return f"{_label(value.left)} to {_label(value.right)}"
    if pd.isna(value):
        return "(empty)"
    return f"{value:.10g}" if isinstance(value, float) else str(value).removesuffix(" 00:00:00")
