"""The state of `online`: its settings, and every outcome counted so far.

Each run plays the whole ledger again. That is quick, and no state can drift from its history.
"""

from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from filelock import FileLock
from pydantic import BaseModel, ConfigDict, Field, ValidationError, model_validator

UNUSED = {"aci": [], "dtaci": ["gamma"], "mvp": ["gamma", "window"]}


class Stored(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False, strict=True)


class Settings(Stored):
    """One field for each flag of the same name."""

    method: Literal["aci", "dtaci", "mvp"]
    alpha: float
    gamma: float
    window: int
    seed: int


class Ledger(Stored):
    """`times` and `errors` are in the order in which the outcomes were counted."""

    format: Literal["conformal-shift online ledger"] = "conformal-shift online ledger"
    version: Literal[1] = 1
    settings: Settings
    dated: bool  # times are days since 1970, rather than the user's own numbers
    times: list[float]
    errors: list[Annotated[float, Field(ge=0)]]

    @model_validator(mode="after")
    def _one_error_for_each_time(self) -> Self:
        if not len(set(self.times)) == len(self.times) == len(self.errors):
            raise ValueError("each time must have one error")
        return self


@contextmanager
def open_ledger(
    path: Path | None, settings: Mapping[str, Any], typed: Collection[str], dated: bool
) -> Iterator[Ledger]:
    """The saved ledger or a new one. Other runs wait, so that none undoes another's counting."""
    with FileLock(f"{path}.lock") if path else nullcontext():
        if path and path.exists():
            ledger = _read(path)
            _check_agrees(ledger, path, {name: settings[name] for name in typed}, dated)
        else:
            ledger = Ledger(settings=Settings(**settings), dated=dated, times=[], errors=[])
        for name in UNUSED[ledger.settings.method]:
            if name in typed:
                raise ValueError(f"--{name} does not apply to --method {ledger.settings.method}")
        yield ledger


def _read(path: Path) -> Ledger:
    try:
        return Ledger.model_validate_json(path.read_bytes())
    except ValidationError as invalid:
        faults = {fault["loc"] for fault in invalid.errors()}
    if ("version",) in faults and ("format",) not in faults:
        raise ValueError(f"{path} is from a newer release: upgrade conformal-shift")
    raise ValueError(f"{path} is damaged, or is not a state file of this command")


def _check_agrees(ledger: Ledger, path: Path, typed: Mapping[str, Any], dated: bool) -> None:
    for name, value in typed.items():
        if (saved := getattr(ledger.settings, name)) != value:
            raise ValueError(
                f"{path} was started with --{name} {saved}, not {value}: "
                "leave the option out, or start a new state file"
            )
    if ledger.dated != dated:
        held, given = ("numbers", "dates") if dated else ("dates", "numbers")
        raise ValueError(f"the times in {path} are {held}, but the table's are {given}")
