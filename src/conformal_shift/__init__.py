"""Conformal prediction under distribution shift.

The names in ``__all__``, here and in ``conformal_shift.online``, are the public interface.
Each loads on first use, so importing the package costs almost nothing.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from conformal_shift._classifier import (
        WeightedConformalClassifier as WeightedConformalClassifier,
    )
    from conformal_shift._clusters import (
        cluster_weights as cluster_weights,
        group_probabilities as group_probabilities,
        group_threshold as group_threshold,
    )
    from conformal_shift._diagnostics import (
        Diagnostics as Diagnostics,
        diagnose_weights as diagnose_weights,
    )
    from conformal_shift._exchangeable import (
        exchangeable_probabilities as exchangeable_probabilities,
        exchangeable_set as exchangeable_set,
        exchangeable_threshold as exchangeable_threshold,
    )
    from conformal_shift._full import FullConformalRegressor as FullConformalRegressor
    from conformal_shift._label_shift import (
        LabelShiftConformalClassifier as LabelShiftConformalClassifier,
    )
    from conformal_shift._pac import PACClassifier as PACClassifier, PACRegressor as PACRegressor
    from conformal_shift._pac_threshold import pac_threshold as pac_threshold
    from conformal_shift._ratio import (
        ClassifierRatio as ClassifierRatio,
        ForestRatio as ForestRatio,
    )
    from conformal_shift._regressor import WeightedConformalRegressor as WeightedConformalRegressor
    from conformal_shift._scores import (
        AbsoluteResidual as AbsoluteResidual,
        NormalizedResidual as NormalizedResidual,
        QuantileScore as QuantileScore,
    )
    from conformal_shift._threshold import conformal_threshold as conformal_threshold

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
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return list(__all__)
