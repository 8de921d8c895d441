"""`conformal-shift replicate`: the workflow, wherever the package is installed."""

import os
import sys
from pathlib import Path

import click

from conformal_shift._replication.pipeline.profiles import pinned_profile
from conformal_shift._replication.pipeline.project import ROOT, STARTED_IN


@click.command(context_settings={"ignore_unknown_options": True})
@click.option(
    "--out",
    type=click.Path(file_okay=False, path_type=Path),
    default=".",
    help="The folder that gets results/, figures/ and logs/.",
)
@click.option("--quick", is_flag=True, help="Few trials: every figure, but few verdicts.")
@click.argument("arguments", nargs=-1, type=click.UNPROCESSED)
def replicate(out: Path, quick: bool, arguments: tuple[str, ...]) -> None:
    """Run the papers' experiments and check their claims.

    ARGUMENTS go to Snakemake: a target such as airfoil, --config seed=1, --cores 4, --dry-run.
    """
    passed = _with_config_first(arguments, ROOT / "config/quick.yaml") if quick else arguments
    place = ("--snakefile", str(ROOT / "Snakefile"), "--directory", str(out))
    command = [sys.executable, "-m", "snakemake", *passed, *place, *pinned_profile(passed, ROOT)]
    # Snakemake takes this process's place, so that signals and the exit status are its own.
    os.execve(sys.executable, command, os.environ | {STARTED_IN: os.getcwd()})


def _with_config_first(arguments: tuple[str, ...], file: Path) -> tuple[str, ...]:
    """Snakemake heeds only the last --configfile, and of its files the later ones win."""
    for place, argument in enumerate(arguments):
        flag, _, value = argument.partition("=")
        if flag in ("--configfile", "--configfiles"):
            files = (str(file), value) if value else (str(file),)
            return (*arguments[:place], flag, *files, *arguments[place + 1 :])
    return (*arguments, "--configfile", str(file))
