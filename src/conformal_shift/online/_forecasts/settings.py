"""What a state remembers of the arguments that started it."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, replace
from math import inf
from numbers import Real
from typing import Any

import numpy as np

from conformal_shift._core.checks import as_count, as_level, check_choice
from conformal_shift._core.intervals import within
from conformal_shift._tables.table import key
from conformal_shift.online._arguments import as_number

UNUSED = {"aci": [], "dtaci": ["gamma"], "mvp": ["gamma", "window"], "pid": ["gamma", "window"]}
LIMITS = ("at_least", "at_most")  # they teach nothing, so a later run may change them


@dataclass(frozen=True)
class Settings:
    method: str = "aci"
    alpha: tuple[float, ...] = (0.1,)
    gamma: float = 0.005
    window: int = 1250
    seed: int = 0
    at_least: float | None = None
    at_most: float | None = None

    @property
    def limits(self) -> tuple[float, float]:
        low, high = self.at_least, self.at_most
        return -inf if low is None else low, inf if high is None else high


@dataclass(frozen=True)
class Columns:
    forecast: str
    outcome: str
    time: str | None = None
    issued: str | None = None
    lead: str | None = None
    series: tuple[str, ...] = ()
    within: tuple[str, ...] = ()

    @property
    def labels(self) -> tuple[str, ...]:
        return (*self.series, *self.within)

    @property
    def named(self) -> list[str]:
        return [name for names in asdict(self).values() for name in _names(names)]


def checked(given: Mapping[str, Any]) -> dict[str, Any]:
    """The settings that are not None, as `Settings` holds them."""
    readers: dict[str, Any] = {
        "method": _method,
        "alpha": _levels,
        "gamma": as_number,
        "window": as_count,
        "seed": lambda seed, name: as_count(seed, name, least=0),
        **dict.fromkeys(LIMITS, _limit),
    }
    return {name: readers[name](x, f"`{name}`") for name, x in given.items() if x is not None}


def _method(method: Any, name: str) -> str:
    check_choice(method, name, [*UNUSED])
    return method


def _levels(alpha: Any, name: str) -> tuple[float, ...]:
    levels = dict.fromkeys(float(as_level(a, name)) for a in (alpha if np.ndim(alpha) else [alpha]))
    if not levels:
        raise ValueError(f"{name} must hold at least one miss rate")
    return tuple(levels)


def _limit(limit: Any, name: str) -> float | None:
    if isinstance(limit, Real) and -inf < float(limit) < inf:
        return float(limit)
    if limit != (-inf if "least" in name else inf):
        raise ValueError(f"{name} must be a finite number, not {limit!r}")
    return None


def agreed(saved: Settings | None, given: Mapping[str, Any], source: str) -> Settings:
    """The state's settings, or the defaults, with those that were given."""
    settings = replace(saved or Settings(), **given)
    for name in given if saved else ():
        old, new = getattr(saved, name), given[name]
        if name not in LIMITS and old != new:
            raise ValueError(
                f"{source} was started with `{name}` {_shown(old)}, not {_shown(new)}: "
                "leave it out, or start a new state file"
            )
    for name in UNUSED[settings.method]:
        if name in given:
            raise ValueError(f"`{name}` does not apply to `method` {settings.method}")
    within(np.empty(0), settings.limits)  # refuses limits in the wrong order
    return settings


def aligned(saved: Columns, given: Columns, source: str) -> Columns:
    """The given columns in the state's order. They may have new names, but not new roles."""
    for role in ("series", "within", "issued", "lead"):
        old, new = (_names(getattr(columns, role)) for columns in (saved, given))
        if len(old) != len(new):
            started = f"with `{role}` {', '.join(old)}" if old else f"without `{role}`"
            raise ValueError(f"{source} was started {started}: do so again, or start a new state")
        spelled = {key(name): name for name in new}
        if len(old) > 1 and spelled.keys() == set(map(key, old)):
            changes: dict[str, Any] = {role: tuple(spelled[key(name)] for name in old)}
            given = replace(given, **changes)
    return given


def renamings(saved: Columns, given: Columns) -> list[tuple[str, str]]:
    pairs = zip(asdict(saved).values(), asdict(given).values(), strict=True)
    both = [pair for old, new in pairs for pair in zip(_names(old), _names(new), strict=False)]
    return [(old, new) for old, new in both if old and key(old) != key(new)]


def _names(names: str | tuple[str, ...] | None) -> tuple[str, ...]:
    return (names,) if isinstance(names, str) else names or ()


def _shown(value: Any) -> str:
    return ",".join(map(str, value)) if isinstance(value, tuple) else str(value)
