"""The config, checked section by section before any job starts."""

import json
from collections.abc import Collection, Mapping
from pathlib import Path
from typing import Annotated, Any, TypeVar

from pydantic import Field, TypeAdapter, ValidationError

from conformal_shift._replication.common.settings import Section, Whole
from conformal_shift._replication.common.sources import Origin

T = TypeVar("T")
PATH_KEYS = ("mirror", "table", "extra_arms")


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
        self._paths: dict[str, str] = {}
        general = _check(General, {k: v for k, v in values.items() if k in General.model_fields})
        self.checked: dict[str, Any] = general.model_dump()
        self.seed = general.seed
        mirror = None if general.mirror is None else self.path(general.mirror)
        if mirror is not None and not Path(mirror).is_dir():
            raise SystemExit(f"Error in config key mirror: there is no folder {mirror}")
        self.origin = Origin(general.download, mirror)

    def path(self, typed: str) -> str:
        """A user's path counts from where `replicate` was typed, or else from the run's folder."""
        self._paths[typed] = str((self._started_in / Path(typed).expanduser()).resolve())
        return self._paths[typed]

    def file(self, key: str, typed: str | None) -> str | None:
        if typed is not None and not Path(self.path(typed)).is_file():
            raise SystemExit(f"Error in config key {key}: there is no file {self.path(typed)}")
        return typed and self.path(typed)

    def section(self, key: str, schema: type[T]) -> T:
        section = _check(schema, self._values.get(key), key)
        self.checked[key] = TypeAdapter(schema).dump_python(section, mode="json")
        return section

    def arguments(self, defaults: Mapping[str, Any], without: Collection[str]) -> list[str]:
        """What to type for this run's settings, less the sections `without`."""
        changed = self._changed(self._values, self.checked, defaults)
        pairs = [
            f"{key}={value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)}"
            for key, value in changed.items()
            if key not in without
        ]
        return ["--config", *pairs] if pairs else []

    def _changed(self, given: Any, checked: Any, defaults: Any) -> dict[str, Any]:
        """Judged on checked values, since those from the command line are given as text."""
        changed = {}
        for key in given:
            value = checked[key]
            if isinstance(value, Mapping):
                value = self._changed(given[key] or {}, value, defaults.get(key, {}))
            if value not in (None, {}, defaults.get(key)):
                changed[key] = self._paths.get(value, value) if key in PATH_KEYS else value
        return changed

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
