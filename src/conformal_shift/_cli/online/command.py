"""`conformal-shift online`."""

from pathlib import Path
from typing import Any

import click
from click.core import ParameterSource

from conformal_shift._cli import options

SETTINGS = ("method", "alpha", "gamma", "window", "seed")


@click.command()
@click.option("--table", required=True, type=options.INPUT, help="One row for each time.")
@options.column("--forecast", "Your forecasts.", required=True)
@options.column("--outcome", "What happened; empty if not yet known.", required=True)
@options.column("--time", "Dates or numbers.  [default: the rows' order]")
@options.out
@click.option(
    "--state",
    type=click.Path(dir_okay=False, path_type=Path),
    help="A file to continue from, and to update. Needs --time.",
)
@options.choice("--method", "aci dtaci mvp", "How the intervals adapt.")
@options.alpha
@click.option("--gamma", default=0.005, type=options.Level(), help="ACI's step size.")
@click.option(
    "--window", default=1250, type=click.IntRange(1, 10**9), help="Errors kept by ACI and DtACI."
)
@options.seed
@options.layout
def online(table: Path, time: str | None, out: Path, state: Path | None, **given: Any) -> None:
    """Intervals around forecasts, which adapt as outcomes arrive.

    Reads CSV, TSV, Excel or Parquet. Writes intervals.csv and coverage.png in the folder.

    A state file remembers the settings, and counts each time's outcome only once.
    """
    if state and time is None:
        raise click.UsageError("--state needs --time, to tell new rows from those already counted")
    from conformal_shift._cli.online.figures import local_coverage
    from conformal_shift._cli.online.ledger import open_ledger
    from conformal_shift._cli.online.series import read_series
    from conformal_shift._cli.online.tracking import summary, track, warnings_of
    from conformal_shift._display.canvas import png
    from conformal_shift._tables.outputs import check_outputs, write_together
    from conformal_shift._tables.reading import read_table
    from conformal_shift._tables.table import Layout
    from conformal_shift._tables.writing import write_table

    table_path, plot_path = out / "intervals.csv", out / "coverage.png"
    check_outputs([table_path, plot_path, *([state] if state else [])], [table])
    rows = read_table(table, Layout(**options.pop_layouts(given, files=1)[0]))
    series = read_series(rows, given["forecast"], given["outcome"], time)
    settings = {name: given[name] for name in SETTINGS}
    with open_ledger(state, settings, _typed_settings(), series.dated) as ledger:
        done = track(ledger, series)
        plot = png(local_coverage, done.history, ledger.settings.alpha, time or "Row", series.dated)
        writers = {
            table_path: lambda path: write_table(path, rows, done.columns),
            plot_path: lambda path: path.write_bytes(plot),
        }
        if state:  # last, so that a run that is cut short can simply be repeated
            writers[state] = lambda path: path.write_text(done.ledger.model_dump_json())
        write_together(writers)
    for warning in [*rows.notes, *warnings_of(done, rows)]:
        click.echo(f"Warning: {warning}", err=True)
    click.echo(f"{summary(done)}\nWrote {table_path} and {plot_path}")


def _typed_settings() -> list[str]:
    source = click.get_current_context().get_parameter_source
    return [name for name in SETTINGS if source(name) != ParameterSource.DEFAULT]
