"""A ledger as JSON. Arrays are packed, since a million numbers as text would be slow to read."""

import os
from base64 import b64decode, b64encode
from dataclasses import asdict, replace
from functools import cache, partial
from pathlib import Path
from typing import Annotated, Any, Literal, Self
from zlib import crc32

import numpy as np
import pyarrow as pa
from pydantic import BaseModel, ConfigDict, Field, TypeAdapter, ValidationError, model_validator

from conformal_shift.online._forecasts.counting import count
from conformal_shift.online._forecasts.ledger import ROW, Block, Calendar, Ledger, Records
from conformal_shift.online._forecasts.settings import Columns, Settings, checked
from conformal_shift.online._state import UPGRADE, write_state

DAMAGED = "{} is damaged, or is not a state file of forecasts"


class Stored(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False, strict=True)


class Packed(Stored):
    """Each field's little-endian bytes in turn, through Zstandard and Base64."""

    count: Annotated[int, Field(ge=0)]
    crc32: int
    data: str


class StoredBlock(Packed):
    first: float
    last: float


class Named(Stored):
    format: Literal["conformal-shift online ledger"] = "conformal-shift online ledger"


class Version2(Named):
    version: Literal[2]
    settings: Settings
    columns: Columns
    calendar: Calendar
    names: list[list[str]]
    keys: Packed
    streams: Packed
    windows: Packed
    waiting: Packed
    blocks: list[StoredBlock]


class Version1(Named):
    """One stream, whose `times` and absolute `errors` are in the order of their counting."""

    version: Literal[1]
    settings: Annotated[
        dict[Literal["method", "alpha", "gamma", "window", "seed"], Any], Field(min_length=5)
    ]
    dated: bool
    times: list[float]
    errors: list[Annotated[float, Field(ge=0)]]

    @model_validator(mode="after")
    def _one_error_for_each_time(self) -> Self:
        if not len(set(self.times)) == len(self.times) == len(self.errors):
            raise ValueError("each time must have one error")
        return self


EITHER: Any = TypeAdapter(Annotated[Version1 | Version2, Field(discriminator="version")])


def write(ledger: Ledger, path: str | os.PathLike[str]) -> None:
    assert ledger.calendar is not None
    blocks = [
        b.stored or StoredBlock(first=b.first, last=b.last, **vars(_pack(b.rows())))
        for b in ledger.blocks
    ]
    stored = Version2(
        version=2,
        settings=ledger.settings,
        columns=ledger.columns,
        calendar=ledger.calendar,
        names=ledger.names,
        keys=_pack(ledger.keys.ravel()),
        streams=_pack(ledger.streams),
        windows=_pack(np.concatenate(ledger.windows)),
        waiting=_pack(ledger.waiting),
        blocks=blocks,
    )
    write_state(path, stored.model_dump_json())


def read(path: Path) -> Ledger:
    try:
        stored = EITHER.validate_json(path.read_bytes())
        return _upgraded(stored) if stored.version == 1 else _unpacked(stored, path)
    except ValidationError as invalid:
        held = invalid.errors()[0]["input"]
        ours = isinstance(held, dict) and held.get("format") == Named().format
        if ours and isinstance(held.get("version"), int) and held["version"] > 2:
            raise ValueError(f"{path} is from a newer release: {UPGRADE}") from None
    except ValueError:
        pass
    raise ValueError(DAMAGED.format(path))


def _unpacked(stored: Version2, path: Path) -> Ledger:
    checked(asdict(stored.settings))
    ledger, unpack = Ledger.empty(stored.settings, stored.columns), partial(_unpack, path)
    streams, numbers = unpack(stored.streams, ledger.streams.dtype), np.dtype("<f8")
    kept = np.minimum(streams["count"], ledger.learners[0].window)
    if kept.sum() != stored.windows.count or len(stored.names) != len(ledger.names):
        raise ValueError("its parts do not agree")
    if streams["count"].sum() != sum(block.count for block in stored.blocks):
        raise ValueError("it has lost a block")
    return replace(
        ledger,
        calendar=stored.calendar,
        names=stored.names,
        keys=unpack(stored.keys, numbers).reshape(len(streams), len(stored.names) + 1),
        streams=streams,
        windows=np.split(unpack(stored.windows, numbers), kept.cumsum()[:-1]),
        waiting=unpack(stored.waiting, ledger.entry),
        blocks=[
            Block(b.first, b.last, b.count, cache(partial(unpack, b, ledger.entry)), b)
            for b in stored.blocks
        ],
    )


def _upgraded(stored: Version1) -> Ledger:
    """Play the errors again, in the order in which they came."""
    ledger = Ledger.empty(Settings(**checked(stored.settings)), Columns("", "", ""))  # type: ignore[arg-type]
    ledger.calendar, ledger.keys = Calendar(stored.dated), np.zeros((1, 1))
    ledger.streams, ledger.windows = ledger.new_streams(1), [np.empty(0)]
    rows = np.zeros(len(stored.times), ROW)
    rows["time"], rows["outcome"], rows["bare"] = stored.times, stored.errors, True
    rows["cutoff"] = np.nextafter(rows["time"], -np.inf)
    rows["known"] = np.maximum.accumulate(rows["time"])
    return count(ledger, ledger.since(-np.inf), rows)[0]


def _fields(array: Records) -> list[Records]:
    return [array[name] for name in array.dtype.names] if array.dtype.names else [array]


def _pack(array: Records) -> Packed:
    plain = b"".join(field.tobytes() for field in _fields(array))
    data = pa.compress(plain, "zstd", asbytes=True)
    return Packed(count=len(array), crc32=crc32(data), data=b64encode(data).decode())


def _unpack(path: Path, packed: Packed, kind: np.dtype) -> Records:
    try:
        if crc32(data := b64decode(packed.data)) != packed.crc32:
            raise ValueError("the checksum does not match")
        array, start = np.zeros(packed.count, kind), 0
        plain = pa.decompress(data, sum(field.nbytes for field in _fields(array)), "zstd")
    except (ValueError, OSError, MemoryError):
        raise ValueError(DAMAGED.format(path)) from None
    for field in _fields(array):
        field[...] = np.frombuffer(plain, field.dtype, field.size, start).reshape(field.shape)
        start += field.nbytes
    return array
