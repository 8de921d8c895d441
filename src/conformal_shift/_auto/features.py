"""The columns that models learn from, with the labelled rows followed by the target's."""

from collections.abc import Collection
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from conformal_shift._core.checks import Floats
from conformal_shift._tables import dates, numbers
from conformal_shift._tables.kinds import Kind, kind_of
from conformal_shift._tables.labels import categories
from conformal_shift._tables.table import Table

Matrix = NDArray[np.float32]

MOST_LEVELS = 100  # rarer categories than these share one code
FARTHEST = 1e9  # standard deviations; squares of more would overflow single precision
ADVICE = ": correct it, or name the column in --categorical or --exclude"


@dataclass(frozen=True)
class Feature:
    name: str
    kind: Kind
    labelled: Floats  # of a category, its place in `levels`
    target: Floats
    levels: tuple[str, ...] = ()

    def show(self, value: float) -> str:
        if self.kind == "category":
            return self.levels[int(value)] or "(empty)"
        return dates.as_text(value) if self.kind == "date" else f"{value:.8g}"


def read_feature(labelled: Table, target: Table, name: str, as_category: bool) -> Feature:
    """The labelled table decides what kind of column it is."""
    theirs = target.require(name, "a feature of the labelled table, unless you --exclude it")
    kind = "category" if as_category else kind_of(labelled, name)
    if kind == "empty":
        return Feature(name, kind, np.empty(0), np.empty(0))
    if kind == "category":
        codes, levels = categories(labelled.columns[name], target.columns[theirs])
        first, second = np.split(codes.astype(float), [len(labelled)])
        return Feature(name, kind, first, second, tuple(levels))
    parse = dates.days if kind == "date" else numbers.numbers
    return Feature(name, kind, parse(labelled, name, ADVICE), parse(target, theirs, ADVICE))


def why_unusable(feature: Feature) -> str | None:
    if feature.kind == "empty":
        return "is empty in the labelled table"
    values = feature.labelled
    if feature.kind == "category" and len(np.unique(values)) > 0.9 * len(values):
        return "has a new text in nearly every row, as an identifier does"
    return None


def matrix(features: Collection[Feature], rows: int) -> Matrix:
    X = np.empty((rows, len(features)), np.float32)
    for place, feature in enumerate(features):
        X[:, place] = _common_codes(feature) if feature.kind == "category" else _scaled(feature)
    return X


def _common_codes(feature: Feature) -> Floats:
    codes = np.concatenate([feature.labelled, feature.target]).astype(int)
    rank = np.argsort(np.argsort(-np.bincount(codes), kind="stable"))
    return np.minimum(rank, MOST_LEVELS)[codes].astype(float)


def _scaled(feature: Feature) -> Floats:
    """Centred, so that single precision loses nothing of a timestamp or a large offset."""
    centre, spread = np.nanmedian(feature.labelled), np.nanstd(feature.labelled) or 1.0
    values = np.concatenate([feature.labelled, feature.target])
    return np.clip((values - centre) / spread, -FARTHEST, FARTHEST)
