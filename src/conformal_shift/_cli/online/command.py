"""`conformal-shift online`."""

import os
import re
from contextlib import nullcontext
from dataclasses import replace
from pathlib import Path
from typing import Any

import click
from click.core import ParameterSource

from conformal_shift._cli import options
from conformal_shift._cli.progress import steps

OUTPUTS = ("intervals.csv", "coverage.png", "report.html", "report.json")


@click.command()
@click.option("--table", required=True, type=options.INPUT, help="One row for each forecast.")
@options.column("--forecast", "Your forecasts.", required=True)
@options.column("--outcome", "What happened; empty if not yet known.", required=True)
@options.column("--time", "Dates or numbers.  [default: the rows' order]")
@options.column("--series", "Names a series, such as a shop. Repeat for more.", multiple=True)
@options.column("--issued", "When each forecast was made. Each lead learns alone.")
@options.column("--lead", "Steps ahead.  [default: time - issued]")
@options.column(
    "--within", "Cover each of its values, such as the hour. Repeat for more.", multiple=True
)
@options.out
@click.option(
    "--state",
    type=click.Path(dir_okay=False, path_type=Path),
    help="A file to continue from, and to update. Needs --time.",
)
@options.choice("--method", "aci pid dtaci mvp", "How the intervals adapt.")
@options.levels
@options.at_least
@options.at_most
@click.option("--gamma", default=0.005, type=options.Level(), help="ACI's step size.")
@click.option(
    "--window", default=1250, type=click.IntRange(1, 10**9), help="Errors kept by ACI and DtACI."
)
@options.seed
@click.option("--revise", is_flag=True, help="Let the table's rows replace those in the state.")
@click.option(
    "--forget",
    multiple=True,
    metavar="TIME",
    help="Take the rows of this time, or of FIRST..LAST, out of the state. Repeat for more.",
)
@options.layout
def online(table: Path, out: Path, state: Path | None, **given: Any) -> None:
    """Intervals around forecasts, which adapt as outcomes arrive.

    Writes intervals.csv, coverage.png, report.html and report.json in the folder.

    A state file remembers the settings, and counts each outcome only once.
    """
    if state and given["time"] is None:
        raise click.UsageError("--state needs --time, to tell new rows from those already counted")
    from filelock import FileLock

    from conformal_shift._cli.online.inputs import as_arguments
    from conformal_shift._cli.online.report import Report
    from conformal_shift._tables.outputs import check_outputs, write_together
    from conformal_shift._tables.reading import read_table
    from conformal_shift._tables.table import Layout
    from conformal_shift._tables.writing import renamed, write_table
    from conformal_shift.online import forecast_intervals

    outputs = [out / name for name in OUTPUTS]
    states = [Path(os.path.realpath(state))] if state else []
    check_outputs([*outputs, *states], [table])
    layout = options.pop_layouts(given, files=1)[0]
    source = click.get_current_context().get_parameter_source
    typed = {name: given[name] for name in given if source(name) != ParameterSource.DEFAULT}
    lock = FileLock(f"{states[0]}.lock") if state else nullcontext()  # or one run undoes another
    with lock, steps(4, [table, *filter(Path.exists, states)]) as start:
        start("reading")
        rows = read_table(table, Layout(**layout))
        frame, arguments = as_arguments(rows, typed)
        start("learning")
        try:
            found = forecast_intervals(frame, state=state, **arguments)
        except ValueError as error:
            raise ValueError(_with_flags(str(error))) from None
        start("reporting")
        columns = {name: ends.to_numpy() for name, ends in found.intervals.items()}
        clashes = renamed(rows.columns, columns).items()
        warnings = [
            *rows.notes,
            *map(_with_flags, found.warnings),
            *(f"Your column {old!r} is called {new!r} in the output." for old, new in clashes),
        ]
        report = Report(replace(found, warnings=warnings), table)
        start("writing")
        write_together(
            {
                outputs[0]: lambda path: write_table(path, rows, columns),
                outputs[1]: lambda path: path.write_bytes(report.plot),
                outputs[2]: lambda path: path.write_bytes(report.page().encode()),
                outputs[3]: lambda path: path.write_bytes(report.json().encode()),
            }
        )
        if state:  # last, so that a run that is cut short can simply be repeated
            found.save(state)
    for warning in warnings:
        click.echo(f"Warning: {warning}", err=True)
    click.echo(f"{report.headline}\n{report.summary}\nWrote {', '.join(map(str, outputs))}")


def _with_flags(message: str) -> str:
    """The library's `at_least` is our --at-least."""
    flags = {option.name: option.opts[0] for option in online.params}
    return re.sub(r"`(\w+)`", lambda name: flags.get(name[1], name[0]), message)
