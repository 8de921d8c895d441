"""Conformal prediction under distribution shift.

The names in ``__all__``, here and in ``conformal_shift.online``, are the public interface.
Each loads on first use, so importing the package costs almost nothing.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from conformal_shift._classifier import WeightedConformalClassifier
    from conformal_shift._clusters import cluster_weights, group_probabilities, group_threshold
    from conformal_shift._diagnostics import Diagnostics, diagnose_weights
    from conformal_shift._exchangeable import (
        exchangeable_probabilities,
        exchangeable_set,
        exchangeable_threshold,
    )
    from conformal_shift._full import FullConformalRegressor
    from conformal_shift._label_shift import LabelShiftConformalClassifier
    from conformal_shift._pac import PACClassifier, PACRegressor
    from conformal_shift._pac_threshold import pac_threshold
    from conformal_shift._ratio import ClassifierRatio, ForestRatio
    from conformal_shift._regressor import WeightedConformalRegressor
    from conformal_shift._scores import AbsoluteResidual, NormalizedResidual, QuantileScore
    from conformal_shift._threshold import conformal_threshold

_HOMES = {
    "WeightedConformalClassifier": "_classifier",
    "cluster_weights": "_clusters",
    "group_probabilities": "_clusters",
    "group_threshold": "_clusters",
    "Diagnostics": "_diagnostics",
    "diagnose_weights": "_diagnostics",
    "exchangeable_probabilities": "_exchangeable",
    "exchangeable_set": "_exchangeable",
    "exchangeable_threshold": "_exchangeable",
    "FullConformalRegressor": "_full",
    "LabelShiftConformalClassifier": "_label_shift",
    "PACClassifier": "_pac",
    "PACRegressor": "_pac",
    "pac_threshold": "_pac_threshold",
    "ClassifierRatio": "_ratio",
    "ForestRatio": "_ratio",
    "WeightedConformalRegressor": "_regressor",
    "AbsoluteResidual": "_scores",
    "NormalizedResidual": "_scores",
    "QuantileScore": "_scores",
    "conformal_threshold": "_threshold",
}
# Written out, because the manual and type checkers read it without running it.
__all__ = [
    "AbsoluteResidual",
    "ClassifierRatio",
    "Diagnostics",
    "ForestRatio",
    "FullConformalRegressor",
    "LabelShiftConformalClassifier",
    "NormalizedResidual",
    "PACClassifier",
    "PACRegressor",
    "QuantileScore",
    "WeightedConformalClassifier",
    "WeightedConformalRegressor",
    "cluster_weights",
    "conformal_threshold",
    "diagnose_weights",
    "exchangeable_probabilities",
    "exchangeable_set",
    "exchangeable_threshold",
    "group_probabilities",
    "group_threshold",
    "pac_threshold",
]


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return list(__all__)
