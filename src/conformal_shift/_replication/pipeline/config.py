"""The config, checked section by section before any job starts."""

from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, TypeVar

from pydantic import Field, TypeAdapter, ValidationError

from conformal_shift._replication.common.settings import Section, Whole
from conformal_shift._replication.common.sources import Origin

T = TypeVar("T")


class General(Section):
    seed: Annotated[Whole, Field(ge=0)]
    """The root of every random stream."""
    download: bool
    """Download the public data files, and so run the studies whose data cannot ship with us."""
    mirror: str | None
    """A folder that holds those files, read in place of downloading."""


class Config:
    """The general settings, and each section that a rule file asks for."""

    def __init__(self, values: Mapping[str, Any], started_in: str) -> None:
        self._values, self._started_in = values, Path(started_in)
        general = _check(General, {k: v for k, v in values.items() if k in General.model_fields})
        self.checked: dict[str, Any] = general.model_dump()
        self.seed = general.seed
        mirror = None if general.mirror is None else self.path(general.mirror)
        if mirror is not None and not Path(mirror).is_dir():
            raise SystemExit(f"Error in config key mirror: there is no folder {mirror}")
        self.origin = Origin(general.download, mirror)

    def path(self, typed: str) -> str:
        """A user's path counts from where `replicate` was typed, or else from the run's folder."""
        return str((self._started_in / Path(typed).expanduser()).resolve())

    def section(self, key: str, schema: type[T]) -> T:
        section = _check(schema, self._values.get(key), key)
        self.checked[key] = TypeAdapter(schema).dump_python(section, mode="json")
        return section

    def refuse_unknown_keys(self) -> None:
        if unknown := [key for key in self._values if key not in self.checked]:
            known = ", ".join(self.checked)
            raise SystemExit(f"Error in config key {unknown[0]}: unknown; the keys are {known}")


def _check(schema: type[T], values: Any, *prefix: str) -> T:
    try:
        return TypeAdapter(schema).validate_python(values)
    except ValidationError as invalid:
        raise SystemExit("\n".join(_explain(e, prefix) for e in invalid.errors())) from None


def _explain(error: Mapping[str, Any], prefix: tuple[str, ...]) -> str:
    key = ".".join(map(str, (*prefix, *error["loc"])))
    plain = {"extra_forbidden": "unknown", "missing": "missing"}
    cause = plain.get(error["type"], f"{error['msg']}; got {error['input']!r}")
    return f"Error in config key {key}: {cause}"
