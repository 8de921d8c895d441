"""Conformal prediction under distribution shift.

The names in ``__all__``, here and in ``conformal_shift.online``, are the public interface.
Each loads on first use, so importing the package costs almost nothing.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from conformal_shift._regressor import WeightedConformalRegressor
    from conformal_shift._threshold import conformal_threshold

_HOMES = {
    "WeightedConformalRegressor": "_regressor",
    "conformal_threshold": "_threshold",
}
__all__ = ["WeightedConformalRegressor", "conformal_threshold"]


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return list(__all__)
