"""One shard: a function run once for each trial in a span, and its results written as they come.

A .csv shard holds the trials' rows. A .npz shard holds named arrays for a later step, which is
handed those of its own trial.
"""

import csv
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any
from zipfile import ZipFile

import numpy as np
import pandas as pd

from conformal_shift._replication.common.streams import Streams
from conformal_shift._replication.pipeline import tables
from conformal_shift._tables.files import replacing

Results = Iterable[tuple[int, Any]]


def run_shard(
    trial: Callable[..., Any],
    seed: int,
    study: str,
    span: str,
    inputs: Mapping[str, str],
    arguments: Mapping[str, Any],
    output: str,
) -> None:
    first, last = map(int, span.split("-"))
    readers = {name: _reader(path) for name, path in inputs.items()}

    def results() -> Iterator[tuple[int, Any]]:
        for number in range(first, last + 1):
            given = {name: read(number) for name, read in readers.items()}
            yield number, trial(Streams(seed, study, number), **given, **arguments)

    with replacing(output) as temporary:
        (_write_arrays if output.endswith(".npz") else _write_rows)(results(), temporary)


def _reader(path: str) -> Callable[[int], Any]:
    if not path.endswith(".npz"):
        table = tables.read(path)
        return lambda _number: table
    archive, names = np.load(path), defaultdict(list)
    for key in archive:
        number, name = key.split("/")
        names[int(number)].append(name)
    return lambda number: {name: archive[f"{number}/{name}"] for name in names[number]}


def _write_arrays(results: Results, path: Path) -> None:
    with ZipFile(path, "w") as archive:
        for number, arrays in results:
            for name, array in arrays.items():
                with archive.open(f"{number}/{name}.npy", "w") as member:
                    np.save(member, array)


def _write_rows(results: Results, path: Path) -> None:
    with path.open("w", newline="", encoding="utf-8") as file:
        writer = None
        for number, rows in results:
            for row in rows.to_dict("records") if isinstance(rows, pd.DataFrame) else rows:
                if writer is None:
                    writer = csv.DictWriter(file, ["trial", *row], lineterminator="\n")
                    writer.writeheader()
                writer.writerow({"trial": number} | {k: _cell(v) for k, v in row.items()})


def _cell(value: Any) -> Any:
    if isinstance(value, float):
        return "" if value != value else f"{value:.10g}"
    return int(value) if isinstance(value, bool | np.bool_) else value
