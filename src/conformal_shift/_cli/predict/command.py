"""`conformal-shift predict`."""

import os
from pathlib import Path
from typing import Any

import click

from conformal_shift._cli import options
from conformal_shift._cli.progress import steps


@click.command()
@click.option("--labelled", required=True, type=options.INPUT, help="Rows with the response.")
@click.option("--target", required=True, type=options.INPUT, help="Rows to predict.")
@options.column("--response", "The column to predict.", required=True)
@options.out
@options.alpha
@options.seed
@options.column(
    "--exclude", "Not a feature, such as an identifier. Repeat for more.", multiple=True
)
@options.column(
    "--categorical", "Codes, though they look like numbers. Repeat for more.", multiple=True
)
@options.choice("--task", "auto regression classification", "auto classifies a response of text.")
@options.choice("--shift", "covariate label", "What changes: the features, or the classes' shares.")
@options.choice("--model", "auto linear trees boosting", "auto chooses by cross-validation.")
@options.choice(
    "--ratio", "auto logistic quadratic boosting forest none", "How to estimate weights."
)
@options.column("--weights", "Known density ratios, in both tables.")
@options.column("--predictions", "Your own model's predictions, in both tables.")
@click.option(
    "--delta",
    type=options.Level(),
    help="Give a PAC guarantee: a miss rate of at most alpha, with confidence 1 - delta.",
)
@options.layout
def predict(labelled: Path, target: Path, out: Path, **given: Any) -> None:
    """Intervals for a shifted table, and whether to trust them.

    Reads CSV, TSV, Excel or Parquet. Writes predictions.csv and report.html in the folder.

    Give --separator, --decimal, --encoding, --header-row or --sheet once for both tables, or
    twice: for the labelled table, then for the target.
    """
    # Sums differ in their last digits with the number of threads, and the bytes must not.
    os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1", MKL_NUM_THREADS="1")
    from conformal_shift._auto.assessment import assess
    from conformal_shift._auto.options import Options
    from conformal_shift._auto.problem import pose
    from conformal_shift._auto.solution import solve
    from conformal_shift._auto.verdict import judge, summary
    from conformal_shift._cli.predict.page import predict_page
    from conformal_shift._tables.outputs import check_outputs, write_together
    from conformal_shift._tables.reading import check_file, read_table
    from conformal_shift._tables.table import Layout
    from conformal_shift._tables.writing import write_table

    first, second = (Layout(**layout) for layout in options.pop_layouts(given, files=2))
    asked = Options(**given)
    table_path, page_path = out / "predictions.csv", out / "report.html"
    check_outputs([table_path, page_path], [labelled, target])
    for path in (labelled, target):
        check_file(path)
    with steps(5, [labelled, target]) as start:
        start("reading")
        rows = read_table(target, second)
        problem = pose(read_table(labelled, first), rows, asked)
        solution = solve(problem, asked, start)
        start("checking")
        verdict = judge(found := assess(problem, solution, asked))
        page = predict_page(found, verdict, labelled.name, target.name, rows.columns)
        start("writing")
        write_together(
            {
                table_path: lambda path: write_table(path, rows, solution.columns),
                page_path: lambda path: path.write_bytes(page.encode()),
            }
        )
    for warning in [*problem.notes, *(finding.text for finding in verdict.findings)]:
        click.echo(f"Warning: {warning}", err=True)
    click.echo(f"{verdict.headline}\n{summary(found)}\nWrote {table_path} and {page_path}")
