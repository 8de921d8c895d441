"""Conformal prediction on a stream whose law may change at any time.

Each round, ask for `threshold()`, predict the outcomes whose score is at most that, and then
`update` with the true score. For a table of forecasts, `forecast_intervals` does all of that. Only
the two estimators load scikit-learn, on first use.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from conformal_shift.online._aci import ACI
from conformal_shift.online._agaci import AgACI
from conformal_shift.online._dtaci import DtACI
from conformal_shift.online._mvp import MVP
from conformal_shift.online._pid import PID
from conformal_shift.online._rescaling import rescale, unscale
from conformal_shift.online._state import load

if TYPE_CHECKING:
    from conformal_shift.online._forecasts.intervals import forecast_intervals
    from conformal_shift.online._refitting import (
        AdaptiveConformalClassifier,
        AdaptiveConformalRegressor,
    )

__all__ = [
    "ACI",
    "MVP",
    "PID",
    "AdaptiveConformalClassifier",
    "AdaptiveConformalRegressor",
    "AgACI",
    "DtACI",
    "forecast_intervals",
    "load",
    "rescale",
    "unscale",
]


def __getattr__(name: str) -> Any:
    if name in __all__:
        module = "_forecasts.intervals" if name == "forecast_intervals" else "_refitting"
        return getattr(import_module(f"{__name__}.{module}"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return list(__all__)
