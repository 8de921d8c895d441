"""`conformal-shift compare`: a fresh run against the committed one."""

from pathlib import Path

import click

FOLDER = click.Path(exists=True, file_okay=False, path_type=Path)


@click.command()
@click.argument("folder", type=FOLDER, default=".")
@click.option("--against", type=FOLDER, help="Another run's folder, in place of the committed run.")
def compare(folder: Path, against: Path | None) -> None:
    """Say how the results of the run in FOLDER differ from the committed ones.

    The exit status is 1 if a verdict is reversed or a value moved beyond Monte Carlo error.
    """
    from conformal_shift._replication.pipeline.comparison import compare_runs
    from conformal_shift._replication.pipeline.project import (
        committed_results,
        results_in,
        results_made_in,
    )

    if against is not None and against.samefile(folder):
        raise ValueError("--against names the run's own folder, which would agree with itself")
    earlier = committed_results() if against is None else results_in(against)
    lines, agree = compare_runs(results_made_in(folder), earlier)
    click.echo("\n".join(lines))
    raise SystemExit(0 if agree else 1)
