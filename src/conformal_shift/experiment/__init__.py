"""The experiment of Tibshirani et al. (2019), for any method and any table.

Each name loads on first use, so that a job which only splits rows does not load scikit-learn.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from conformal_shift.experiment._arms import PAPER_ARMS, Arm
    from conformal_shift.experiment._run import run_trials
    from conformal_shift.experiment._trial import Trial, draw_trial

_HOMES = {
    "PAPER_ARMS": "_arms",
    "Arm": "_arms",
    "run_trials": "_run",
    "Trial": "_trial",
    "draw_trial": "_trial",
}
__all__ = ["PAPER_ARMS", "Arm", "Trial", "draw_trial", "run_trials"]


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return list(__all__)
