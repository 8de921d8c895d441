"""What every online method shares: its record of misses, and its state as versioned JSON."""

import json
import os
from abc import ABC, abstractmethod
from hashlib import sha256
from importlib import import_module
from inspect import signature
from math import nan
from pathlib import Path
from shutil import copymode
from typing import Any

from conformal_shift._tables.files import replacing

FORMAT, VERSION = "conformal-shift online state", 1
UNSAVED = ("scores", "estimator", "random_state")  # the last is saved as the seed
UPGRADE = "upgrade conformal-shift"


class Method(ABC):
    """Each setting is an attribute with the name of the constructor's argument."""

    rounds: int = 0
    misses: int = 0

    @property
    def miss_rate(self) -> float:
        """The share of rounds so far whose score exceeded the threshold; NaN before the first."""
        return self.misses / self.rounds if self.rounds else nan

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the state as JSON, for `load`. The file appears whole or not at all."""
        write_state(path, json.dumps(to_state(self)))

    def __repr__(self) -> str:
        settings = ", ".join(f"{name}={value!r}" for name, value in self._settings().items())
        return f"{type(self).__name__}({settings})"

    def _settings(self) -> dict[str, Any]:
        names = signature(type(self)).parameters
        return {name: getattr(self, name) for name in names if name not in UNSAVED}

    @abstractmethod
    def _learned(self) -> dict[str, Any]:
        """All that the stream has changed, beside the two counts, as JSON's types."""

    @abstractmethod
    def _restore(self, learned: dict[str, Any]) -> None:
        """The inverse of `_learned`, on a new object whose counts are set."""


def write_state(path: str | os.PathLike[str], text: str) -> None:
    """A symbolic link stays one, and the file keeps its permissions."""
    target = Path(os.path.realpath(path))
    with replacing(target) as temporary:
        temporary.touch(0o600 if target.exists() else 0o666)
        temporary.write_text(text, encoding="utf-8")
        with temporary.open("rb+") as file:
            os.fsync(file.fileno())  # or a power cut could leave neither state
        if target.exists():
            copymode(target, temporary)


def to_state(method: Method) -> dict[str, Any]:
    state = {
        "format": FORMAT,
        "version": VERSION,
        "method": type(method).__name__,
        "settings": method._settings(),
        "rounds": method.rounds,
        "misses": method.misses,
        "learned": method._learned(),
    }
    return state | {"sha256": _checksum(state)}


def from_state(state: Any, estimator: Any = None) -> Any:
    _check(state)
    package, name = import_module("conformal_shift.online"), state["method"]
    kind: Any = getattr(package, name, None)
    if not isinstance(kind, type):
        raise ValueError(f"the state is of an unknown method, {name}: {UPGRADE}")
    if ("estimator" in signature(kind).parameters) != (estimator is not None):
        need = "needs its estimator again" if estimator is None else "takes no estimator"
        raise ValueError(f"a saved {name} {need}")
    if unknown := sorted(state["settings"].keys() - signature(kind).parameters):
        raise ValueError(f"this release's {name} has no setting {unknown[0]}: {UPGRADE}")
    method = kind(*([] if estimator is None else [estimator]), **state["settings"])
    method.rounds, method.misses = state["rounds"], state["misses"]
    method._restore(state["learned"])
    return method


def load(path: str | os.PathLike[str], estimator: Any = None) -> Any:
    """The method that `save` wrote. The two that hold a model need its `estimator` again.

    Guarantee: it continues exactly as if it had never stopped. Loading runs no code from the
    file, and a damaged file, or one of a newer format, raises ValueError.

    Assumptions: an estimator has the same parameters as before.

    Examples:
        >>> from tempfile import TemporaryDirectory
        >>> from conformal_shift.online import ACI
        >>> with TemporaryDirectory() as folder:
        ...     ACI(alpha=0.25, scores=[1, 2, 3]).save(f"{folder}/aci.json")
        ...     load(f"{folder}/aci.json").threshold()
        3.0
    """
    try:
        state = json.loads(Path(path).read_bytes())
    except (ValueError, RecursionError) as error:
        raise ValueError(f"cannot load {path}: it is damaged, or not JSON ({error})") from None
    try:
        return from_state(state, estimator)
    except ValueError as error:
        raise ValueError(f"cannot load {path}: {error}") from None


def _check(state: Any) -> None:
    if not isinstance(state, dict) or state.get("format") != FORMAT:
        raise ValueError("it is not the saved state of an online method")
    if isinstance(version := state.get("version"), int) and version > VERSION:
        raise ValueError(f"its version, {version}, is above this release's {VERSION}: {UPGRADE}")
    if state.get("sha256") != _checksum({k: v for k, v in state.items() if k != "sha256"}):
        raise ValueError("the state is damaged or was edited: its checksum does not match")


def _checksum(state: dict[str, Any]) -> str:
    return sha256(json.dumps(state, sort_keys=True).encode()).hexdigest()
