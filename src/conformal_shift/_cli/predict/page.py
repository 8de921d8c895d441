"""The report of `predict`."""

from collections.abc import Collection

import numpy as np

from conformal_shift._auto.assessment import Assessment
from conformal_shift._auto.features import Feature
from conformal_shift._auto.verdict import Verdict, summary
from conformal_shift._cli.predict import figures as plots
from conformal_shift._core.checks import Floats
from conformal_shift._display.canvas import png
from conformal_shift._display.render import render
from conformal_shift._tables.writing import renamed
from conformal_shift._trust.wording import median, percent

FEATURES_RANKED, FEATURES_DRAWN = 12, 4


def predict_page(
    found: Assessment, verdict: Verdict, labelled: str, target: str, columns: Collection[str]
) -> str:
    solution, ranked = found.solution, found.shifts[:FEATURES_RANKED]
    w, split = solution.weights, solution.split
    gaps = zip(*((s.feature.name, s.gap, s.weighted_gap) for s in ranked), strict=True)
    drawn = [shift.feature for shift in ranked[:FEATURES_DRAWN]]
    return render(
        "_cli/predict/page.html",
        found=found,
        verdict=verdict,
        summary=summary(found),
        files={"labelled": labelled, "target": target},
        renamed=renamed(columns, solution.columns),
        gaps=png(plots.gaps, *gaps),
        features={f.name: _distribution(f, solution.counting_weights) for f in drawn},
        weights=png(plots.weights, w[split.calibration], w[split.target]),
        sizes=_sizes(found),
        percent=percent,
        median=median,
    )


def _distribution(feature: Feature, weights: Floats) -> bytes:
    samples = feature.labelled, feature.target, weights
    if feature.kind == "category":
        return png(plots.categories, feature.name, feature.levels, *samples)
    return png(plots.numbers, feature.name, *samples, feature.kind == "date")


def _sizes(found: Assessment) -> bytes | None:
    weighted, unweighted = found.solution.weighted.sizes, found.solution.unweighted.sizes
    if found.problem.response.classes:
        return png(plots.set_sizes, weighted, unweighted)
    return None if np.isinf(weighted).all() else png(plots.lengths, weighted, unweighted[0])
