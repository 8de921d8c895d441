"""A shard's trials, as the rule `split` stored them."""

from collections.abc import Iterator
from typing import Any

from conformal_shift._replication.pipeline import tables
from conformal_shift._replication.pipeline.shards import read_arrays, streams_of
from conformal_shift.experiment._table import tilted
from conformal_shift.experiment._trial import Trial


def trials_of(job: Any) -> Iterator[Trial]:
    table = tilted(tables.read(job.input.data), job.params.tilt)
    split = read_arrays(job.input.split)
    return (Trial(streams, *table, **split(streams)) for streams in streams_of(job))
