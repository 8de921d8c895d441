"""A shard: the trials of one span, written as they come. `job` is a script's `snakemake`.

A .csv shard holds the trials' rows. A .npz shard holds each trial's named arrays, for a later step.
"""

import csv
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache
from itertools import groupby
from typing import Any
from zipfile import BadZipFile, ZipFile

import numpy as np

from conformal_shift._replication.pipeline import tables
from conformal_shift._replication.pipeline.gathering import DAMAGED, seal
from conformal_shift._replication.pipeline.log import logged
from conformal_shift._replication.pipeline.progress import counted, trials_in
from conformal_shift._tables.files import replacing
from conformal_shift.experiment._streams import Streams

Results = Iterable[tuple[Streams, Any]]
BATCH = 32  # trials whose arrays are stored end to end, since each array costs much to open


def streams_of(job: Any) -> Iterator[Streams]:
    span = job.wildcards.span
    numbers = counted(trials_in(span), f"{job.rule}, trials {span}")
    return (Streams(job.params.seed, job.params.study, number) for number in numbers)


def run_shard(job: Any, trial: Callable[..., Any], convert: Any = lambda table: table) -> None:
    """Call `trial(streams, **inputs, **settings)` for each trial. Inputs are converted once."""
    with logged(job):
        given = {name: convert(tables.read(path)) for name, path in job.input.items()}
        given |= job.params.settings
        write_rows(((s, trial(s, **given)) for s in streams_of(job)), job.output[0])


def read_arrays(path: str) -> Callable[[Streams], dict[str, Any]]:
    try:
        archive = np.load(path)
    except (BadZipFile, EOFError, ValueError):
        raise ValueError(f"{path} {DAMAGED}") from None
    names = {key.split("/")[1] for key in archive if key.endswith("/ends")}

    @lru_cache(maxsize=1)
    def batch(number: int) -> dict[int, dict[str, Any]]:
        each = {
            name: np.split(archive[f"{number}/{name}"], archive[f"{number}/{name}/ends"])
            for name in names
        }
        trials = enumerate(archive[f"{number}/trials"].tolist())
        return {trial: {name: each[name][i] for name in names} for i, trial in trials}

    return lambda streams: batch(streams.trial // BATCH)[streams.trial]


def write_arrays(results: Results, path: str) -> None:
    with replacing(path) as temporary, ZipFile(temporary, "w") as archive:
        for number, batch in groupby(results, key=lambda result: result[0].trial // BATCH):
            streams, arrays = zip(*batch, strict=True)
            members = {"trials": np.array([each.trial for each in streams])}
            for name in arrays[0]:
                members[name] = np.concatenate([each[name] for each in arrays])
                members[f"{name}/ends"] = np.cumsum([len(each[name]) for each in arrays])
            for name, array in members.items():
                with archive.open(f"{number}/{name}.npy", "w") as member:
                    np.save(member, array)


def write_rows(results: Results, path: str) -> None:
    with replacing(path) as temporary, temporary.open("w", newline="", encoding="utf-8") as file:
        writer = None
        for streams, rows in results:
            for row in rows.to_dict("records") if hasattr(rows, "to_dict") else rows:
                if writer is None:
                    writer = csv.DictWriter(file, ["trial", *row], lineterminator="\n")
                    writer.writeheader()
                writer.writerow({"trial": streams.trial} | {k: _cell(v) for k, v in row.items()})
        file.flush()
        file.buffer.write(seal(temporary.read_bytes()))


def _cell(value: Any) -> Any:
    if isinstance(value, float):
        return "" if value != value else f"{value:.10g}"
    return int(value) if isinstance(value, bool | np.bool_) else value
