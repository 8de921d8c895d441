"""Arms on a shard's stored splits and weights: the job of `conformal` and of `extra_arms`."""

from collections.abc import Callable, Iterator, Mapping
from typing import Any

from conformal_shift._replication.airfoil.stored import trials_of
from conformal_shift._replication.pipeline.shards import read_arrays
from conformal_shift.experiment._arms import Arm, Estimated, on_one_halving, run_arms
from conformal_shift.experiment._streams import Streams
from conformal_shift.experiment._trial import Trial


def results(
    job: Any,
    arms: Mapping[str, Arm],
    completed: Callable[[Trial, Estimated], Estimated] = lambda trial, stored: stored,
) -> Iterator[tuple[Streams, list[dict[str, Any]]]]:
    """`completed` adds any weights that the arms need and the shard lacks."""
    arms = on_one_halving(arms) if job.params.shared_halving else arms
    stored = {kind: read_arrays(job.input[kind]) for kind in ("logistic", "forest")}
    for trial in trials_of(job):
        estimated = completed(trial, {kind: read(trial.streams) for kind, read in stored.items()})
        rows = [
            cell | row
            for cell in job.params.cells
            for row in run_arms(trial, arms, cell.get("alpha", job.params.alpha), estimated)
        ]
        yield trial.streams, rows
