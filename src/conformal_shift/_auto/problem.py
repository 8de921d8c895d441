"""Two tables and the options, as checked arrays."""

from dataclasses import dataclass

import numpy as np

from conformal_shift._auto.features import Feature, kind_of, read_feature, why_unusable
from conformal_shift._auto.options import Options
from conformal_shift._core.checks import Floats
from conformal_shift._tables.labels import categories
from conformal_shift._tables.numbers import complete_numbers, numbers
from conformal_shift._tables.table import Table, key

MOST_CLASSES = 100
NO_CLASS = {"", "na", "n/a", "#n/a", "nan", "null", "?"}


@dataclass(frozen=True)
class Response:
    name: str
    labelled: Floats  # of a class, its place in `classes`
    target: Floats  # NaN if unknown; -1 for a class that no labelled row has
    classes: tuple[str, ...] = ()


@dataclass(frozen=True)
class Problem:
    """Arrays over all rows hold the labelled rows first."""

    features: list[Feature]
    response: Response
    known_weights: Floats | None
    own_predictions: Floats | None
    notes: list[str]

    @property
    def sizes(self) -> tuple[int, int]:
        return len(self.response.labelled), len(self.response.target)


def pose(labelled: Table, target: Table, options: Options) -> Problem:
    response = _response(labelled, target, options)
    if response.classes and options.predictions is not None:
        raise ValueError("--predictions is for regression: leave your column in as a feature")
    weights = _in_both(labelled, target, options.weights, "weight")
    predictions = _in_both(labelled, target, options.predictions, "prediction")
    features, notes = _features(labelled, target, options)
    if not features:
        raise ValueError(f"{labelled.source} has no usable feature. {' '.join(notes)}".strip())
    if not response.classes and options.task == "auto" and len(np.unique(response.labelled)) == 2:
        notes.append(f"{response.name!r} has two values: for sets, give --task classification.")
    notes = list(dict.fromkeys([*labelled.notes, *target.notes, *notes]))
    return Problem(features, response, weights, predictions, notes)


def _response(labelled: Table, target: Table, options: Options) -> Response:
    name = labelled.require(options.response, "given as --response")
    theirs = target.find(name)
    classes_asked = options.shift == "label" or name in map(labelled.find, options.categorical)
    if options.task == "classification" or (
        options.task == "auto" and (classes_asked or kind_of(labelled, name) == "category")
    ):
        return _classes(labelled, target, name, theirs)
    y = complete_numbers(labelled, name, "a response")
    return Response(name, y, numbers(target, theirs) if theirs else np.full(len(target), np.nan))


def _classes(labelled: Table, target: Table, name: str, theirs: str | None) -> Response:
    codes, names = categories(labelled.columns[name], *([target.columns[theirs]] if theirs else []))
    first, second = np.split(codes, [len(labelled)])
    unknown = np.array([name.casefold() in NO_CLASS for name in names])
    labelled.refuse(name, unknown[first], "is a missing value, but every row needs a response")
    present = np.unique(first)
    if not 2 <= len(present) <= MOST_CLASSES:
        raise ValueError(
            f"{labelled.source}: classification needs 2 to {MOST_CLASSES} classes, "
            f"and {name!r} has {len(present):,}"
        )
    places = np.where(unknown, np.nan, -1.0)
    places[present] = np.arange(len(present))
    in_target = places[second] if theirs else np.full(len(target), np.nan)
    return Response(name, places[first], in_target, tuple(names[code] for code in present))


def _in_both(labelled: Table, target: Table, name: str | None, what: str) -> Floats | None:
    if name is None:
        return None
    parts = []
    for table in (labelled, target):
        own = table.require(name, f"given as --{what}s")
        parts.append(complete_numbers(table, own, f"a {what}"))
        if what == "weight":
            table.refuse(own, parts[-1] < 0, "is negative, which a weight cannot be")
    return np.concatenate(parts)


def _features(labelled: Table, target: Table, options: Options) -> tuple[list[Feature], list[str]]:
    """In the alphabet's order, so that the files' order of columns changes nothing."""
    as_categories = {labelled.require(n, "given as --categorical") for n in options.categorical}
    features, notes = [], []
    for name in sorted(_feature_names(labelled, target, options), key=lambda n: (key(n), n)):
        feature = read_feature(labelled, target, name, name in as_categories)
        if reason := why_unusable(feature):
            notes.append(f"The column {name!r} was left out: it {reason}.")
        else:
            features.append(feature)
    return features, notes


def _feature_names(labelled: Table, target: Table, options: Options) -> set[str]:
    roles = [options.response, options.weights, options.predictions]
    named = [labelled.find(name) for name in roles if name is not None]
    if len(set(named)) < len(named):
        raise ValueError("--response, --weights and --predictions must name different columns")
    excluded = {
        labelled.require(name, "given as --exclude")
        for name in options.exclude
        if labelled.find(name) or not target.find(name)
    }
    # The user's predictions stay a feature: they are a function of the row, and may have shifted.
    not_features = {labelled.find(name) for name in roles[:2] if name is not None}
    return {name for name in labelled.columns if name not in excluded | not_features}
