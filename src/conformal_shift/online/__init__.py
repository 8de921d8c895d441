"""Conformal prediction on a stream whose law may change at any time.

Each round, ask for `threshold()`, predict the outcomes whose score is at most that, and then
`update` with the true score. Only the two estimators load scikit-learn, on first use.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from conformal_shift.online._aci import ACI
from conformal_shift.online._agaci import AgACI
from conformal_shift.online._dtaci import DtACI
from conformal_shift.online._mvp import MVP
from conformal_shift.online._rescaling import rescale, unscale
from conformal_shift.online._state import load

if TYPE_CHECKING:
    from conformal_shift.online._refitting import (
        AdaptiveConformalClassifier,
        AdaptiveConformalRegressor,
    )

__all__ = [
    "ACI",
    "MVP",
    "AdaptiveConformalClassifier",
    "AdaptiveConformalRegressor",
    "AgACI",
    "DtACI",
    "load",
    "rescale",
    "unscale",
]


def __getattr__(name: str) -> Any:
    if name in __all__:
        return getattr(import_module(f"{__name__}._refitting"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return list(__all__)
