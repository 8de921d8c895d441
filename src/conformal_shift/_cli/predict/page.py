"""The report of `predict`."""

from collections.abc import Collection
from typing import Any

import numpy as np
import pandas as pd

from conformal_shift._cli.predict import figures
from conformal_shift._core.checks import Floats
from conformal_shift._display.canvas import png
from conformal_shift._display.render import render
from conformal_shift._tables.writing import renamed
from conformal_shift._trust.balance import Shift
from conformal_shift._trust.diagnostics import Diagnostics
from conformal_shift._trust.evidence import Evidence, coverage_of
from conformal_shift._trust.wording import median, percent

FEATURES_RANKED, FEATURES_DRAWN = 12, 4


def predict_page(
    model: Any,
    diagnostics: Diagnostics,
    y: pd.Series,
    notes: list[str],
    labelled: str,
    target: str,
    columns: Collection[str],
) -> str:
    found = diagnostics._evidence
    ranked = found.shifts[:FEATURES_RANKED]
    gaps = zip(*((s.target.name, s.gap, s.weighted_gap) for s in ranked), strict=True)
    return render(
        "_cli/predict/page.html",
        model=model,
        diagnostics=diagnostics,
        found=found,
        y=y,
        notes=notes,
        summary=summary(diagnostics),
        plain_coverage=coverage_of(found.plain_covered),
        files={"labelled": labelled, "target": target},
        renamed=renamed(columns, found.table),
        gaps=png(figures.gaps, *gaps) if ranked else None,
        features={s.target.name: _distribution(s, found.weights) for s in ranked[:FEATURES_DRAWN]},
        weights=png(figures.weights, found.weights, found.test_weights),
        sizes=_sizes(found),
        percent=percent,
        median=median,
    )


def summary(diagnostics: Diagnostics) -> str:
    found = diagnostics._evidence
    text = f"The {found.noun} aim to hold {percent(1 - found.alpha)} of the target's responses. "
    if found.noun == "sets":
        text += f"Their mean size is {found.sizes[0].mean():.3g}."
    else:
        infinite = percent(diagnostics.infinite_share)
        text += f"Their median length is {median(found.sizes[0])}, and {infinite} are infinite."
    if (coverage := found.coverage) and not found.unbounded.all():
        text += f" They hold {percent(coverage.share)} of the {coverage.rows:,} that are known."
    return text


def _distribution(shift: Shift, weights: Floats) -> bytes:
    column, samples = shift.target, (shift.labelled.values, shift.target.values, weights)
    if column.kind == "category":
        return png(figures.categories, column.name, column.levels, *samples)
    return png(figures.numbers, column.name, *samples, column.kind == "date")


def _sizes(found: Evidence) -> bytes | None:
    weighted, unweighted = found.sizes
    if found.noun == "sets":
        return png(figures.set_sizes, weighted, unweighted)
    return None if np.isinf(weighted).all() else png(figures.lengths, weighted, unweighted[0])
