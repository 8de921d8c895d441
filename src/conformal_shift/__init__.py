"""Conformal prediction under distribution shift.

The names in ``__all__``, here and in ``conformal_shift.online``, are the public interface.
Each loads on first use, so importing the package costs almost nothing.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from conformal_shift._released import keep_old_names

if TYPE_CHECKING:
    from conformal_shift._auto.classifier import AutoConformalClassifier
    from conformal_shift._auto.regressor import AutoConformalRegressor
    from conformal_shift._core.clusters import cluster_weights, group_probabilities, group_threshold
    from conformal_shift._core.exchangeable import (
        exchangeable_probabilities,
        exchangeable_set,
        exchangeable_threshold,
    )
    from conformal_shift._core.pac_threshold import pac_threshold
    from conformal_shift._core.threshold import conformal_threshold
    from conformal_shift._estimators.classifier import WeightedConformalClassifier
    from conformal_shift._estimators.full import FullConformalRegressor
    from conformal_shift._estimators.jackknife import JackknifePlusRegressor
    from conformal_shift._estimators.label_shift import LabelShiftConformalClassifier
    from conformal_shift._estimators.nonexchangeable import (
        FullNonExchangeableRegressor,
        NonExchangeableRegressor,
    )
    from conformal_shift._estimators.pac import PACClassifier, PACRegressor
    from conformal_shift._estimators.regressor import WeightedConformalRegressor
    from conformal_shift._estimators.scores import (
        AbsoluteResidual,
        NormalizedResidual,
        QuantileScore,
    )
    from conformal_shift._ratios.density import ClassifierRatio, ForestRatio
    from conformal_shift._trust.diagnostics import Diagnostics, diagnose_weights

_HOMES = {
    "AutoConformalClassifier": "_auto.classifier",
    "AutoConformalRegressor": "_auto.regressor",
    "WeightedConformalClassifier": "_estimators.classifier",
    "cluster_weights": "_core.clusters",
    "group_probabilities": "_core.clusters",
    "group_threshold": "_core.clusters",
    "Diagnostics": "_trust.diagnostics",
    "diagnose_weights": "_trust.diagnostics",
    "exchangeable_probabilities": "_core.exchangeable",
    "exchangeable_set": "_core.exchangeable",
    "exchangeable_threshold": "_core.exchangeable",
    "FullConformalRegressor": "_estimators.full",
    "LabelShiftConformalClassifier": "_estimators.label_shift",
    "JackknifePlusRegressor": "_estimators.jackknife",
    "FullNonExchangeableRegressor": "_estimators.nonexchangeable",
    "NonExchangeableRegressor": "_estimators.nonexchangeable",
    "PACClassifier": "_estimators.pac",
    "PACRegressor": "_estimators.pac",
    "pac_threshold": "_core.pac_threshold",
    "ClassifierRatio": "_ratios.density",
    "ForestRatio": "_ratios.density",
    "WeightedConformalRegressor": "_estimators.regressor",
    "AbsoluteResidual": "_estimators.scores",
    "NormalizedResidual": "_estimators.scores",
    "QuantileScore": "_estimators.scores",
    "conformal_threshold": "_core.threshold",
}
# Written out, because the manual and type checkers read it without running it.
__all__ = [
    "AbsoluteResidual",
    "AutoConformalClassifier",
    "AutoConformalRegressor",
    "ClassifierRatio",
    "Diagnostics",
    "ForestRatio",
    "FullConformalRegressor",
    "FullNonExchangeableRegressor",
    "JackknifePlusRegressor",
    "LabelShiftConformalClassifier",
    "NonExchangeableRegressor",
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

keep_old_names()


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return list(__all__)
