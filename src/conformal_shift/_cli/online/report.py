"""The report of `online`, as a page and as JSON. Its tables put the worst first."""

from dataclasses import asdict
from functools import cached_property
from itertools import count
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from scipy.stats import binom

from conformal_shift._cli.online import figures
from conformal_shift._display.canvas import png
from conformal_shift._display.render import as_json, render
from conformal_shift._trust.wording import median, percent
from conformal_shift.online._forecasts.doubts import ENOUGH
from conformal_shift.online._forecasts.ledger import Calendar
from conformal_shift.online._forecasts.result import ROLES, ForecastIntervals
from conformal_shift.online._forecasts.settings import UNUSED

SHORTFALL, CHANCE, MOST_INFINITE = 0.03, 0.05, 0.1
STREAMS_DRAWN, ROWS_DRAWN = 6, 120


class Report:
    def __init__(self, found: ForecastIntervals, table: Path) -> None:
        ledger = found._ledger
        self.found, self.table, self.recent = found, table, found._recent()
        self.settings, self.columns = ledger.settings, ledger.columns
        self.calendar, self.alpha = ledger.calendar or Calendar(False), ledger.settings.alpha[0]
        self.dated = self.calendar.dated
        self.levels = found.coverage([]).reset_index().to_dict("records")
        self.names = {
            "series": self.columns.series,
            "within": self.columns.within,
            "lead": [self.columns.lead or "lead"] * bool(self.columns.issued),
        }
        self.tables = {role: self._ranked([role]) for role in ROLES if self.names[role]}
        self.streams = self._ranked([*self.tables])

    def _ranked(self, roles: list[str]) -> pd.DataFrame:
        """At the first level. Those with few outcomes come last, and streams keep their numbers."""
        found = self.found.coverage(roles)
        found = found[found.index.get_level_values(0) == self.alpha]
        values, table = map(found.index.get_level_values, count(1)), pd.DataFrame()
        for role in roles:
            own = [next(values).tolist() for _ in self.names[role]]
            table[role] = own[0] if role == "lead" else [*map(list, zip(*own, strict=True))]
        table = pd.concat([table, found.reset_index(drop=True)], axis=1)
        n, coverage = table["outcomes"], table["coverage"]
        unlikely = binom.cdf((n * coverage).round(), n, 1 - self.alpha) < CHANCE / len(table)
        table["short"] = unlikely & (coverage < 1 - self.alpha - SHORTFALL)
        return table.iloc[np.lexsort((coverage, n < ENOUGH))]

    @cached_property
    def _judgement(self) -> tuple[str, str]:
        total, short, many = self.levels[0], int(self.streams["short"].sum()), len(self.streams) > 1
        if short or self._ranked([])["short"].any():
            where = f" in {short:,} of {len(self.streams):,} streams" if many and short else ""
            return "doubtful", f"Coverage falls short of its goal{where}."
        if self.streams["outcomes"].max() < ENOUGH:
            return "unverified", "There are too few outcomes so far to judge the coverage."
        if total["infinite_share"] > MOST_INFINITE:
            return "doubtful", "Coverage holds, but many intervals are infinite."
        which = f"None of the {len(self.streams):,} streams falls" if many else "Coverage is not"
        return "good", f"{which} clearly short of its goal."

    @property
    def headline(self) -> str:
        return self._judgement[1]

    @property
    def summary(self) -> str:
        total = self.levels[0]
        text = f"Outcomes counted: {self.found.new_outcomes:,} new, {total['outcomes']:,} in all."
        if not total["outcomes"]:
            return text
        text += (
            f" Their intervals hold {percent(total['coverage'])} of them, against a goal of "
            f"{percent(1 - self.alpha)}, and {percent(total['infinite_share'])} are infinite."
        )
        if total["infinite_share"] < 1:
            text += f" The mean length of the finite ones is {median(total['mean_length'])}."
        return text

    @cached_property
    def plot(self) -> bytes:
        if len(self.streams) == 1:
            return png(figures.one_stream, self.recent, self.alpha, self.dated)
        coverages = self.streams["coverage"]
        return png(figures.many_streams, self.recent, coverages, self.alpha, self.dated)

    def json(self) -> str:
        unused = UNUSED[self.settings.method]
        record = {
            "verdict": self._judgement[0],
            "warnings": self.found.warnings,
            "guarantee": self.found.guarantee,
            "new_outcomes": self.found.new_outcomes,
            **self.levels[0],
            "levels": self.levels,
            "settings": {k: v for k, v in asdict(self.settings).items() if k not in unused},
            "columns": asdict(self.columns),
            "lead_unit": self._lead_unit,
            **{f"by_{role}": table.to_dict("records") for role, table in self.tables.items()},
            "streams": self.streams.to_dict("records"),
        }
        return as_json(record)

    def page(self) -> str:
        drawn, worst = [], self.streams[self.streams.index.isin(self.recent["stream"])]
        for stream, row in worst.head(STREAMS_DRAWN).iterrows():
            rows = self.recent[self.recent["stream"] == stream].tail(ROWS_DRAWN)
            drawn.append((row, len(rows), png(figures.forecasts, rows, self.dated)))
        values: dict[str, Any] = {"verdict": self._judgement[0], "drawn": drawn, "report": self}
        words = {"percent": percent, "median": median, "lead": self._lead}
        return render("_cli/online/page.html", **vars(self) | values | words, enough=ENOUGH)

    @property
    def _lead_unit(self) -> str | None:
        if not (self.dated and self.columns.issued) or self.columns.lead:
            return None
        return "month" if self.calendar.monthly else "day"

    def _lead(self, lead: float) -> str:
        unit = self._lead_unit
        if unit == "day" and lead % 1:
            lead, unit = (24 * lead, "hour") if lead >= 1 / 24 else (1440 * lead, "minute")
        return f"{lead:.6g}" + (f" {unit}{'s' * (f'{lead:.6g}' != '1')}" if unit else "")
