"""`conformal-shift predict`."""

from pathlib import Path
from typing import Any

import click

from conformal_shift._cli import options
from conformal_shift._cli.progress import steps

CLASHES = [
    ("--weights", "--ratio"),
    ("--predictions", "--model"),
    *(("--shift label", flag) for flag in ("--weights", "--ratio", "--delta", "--task regression")),
]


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
    from conformal_shift._cli.predict import inputs
    from conformal_shift._cli.predict.page import predict_page, summary
    from conformal_shift._tables.outputs import check_outputs, write_together
    from conformal_shift._tables.reading import check_file, read_table
    from conformal_shift._tables.table import Layout
    from conformal_shift._tables.writing import write_table

    first, second = (Layout(**layout) for layout in options.pop_layouts(given, files=2))
    _refuse_clashes(given)
    if given["shift"] == "label":
        given["task"] = "classification"
    roles = inputs.Roles(**{role: given.pop(role) for role in inputs.Roles.__annotations__})
    table_path, page_path = out / "predictions.csv", out / "report.html"
    check_outputs([table_path, page_path], [labelled, target])
    for path in (labelled, target):
        check_file(path)
    with steps(4, [labelled, target]) as start:
        start("reading")
        rows, known = read_table(target, second), read_table(labelled, first)
        y, y_target = inputs.responses(known, rows, roles)
        X, X_target = inputs.features(known, rows, roles)
        weights, own = (name and known.find(name) for name in (roles.weights, roles.predictions))
        model, notes = (
            _estimator(y.dtype == object, weights, own, **given),
            [*known.notes, *rows.notes],
        )
        if y.dtype != object and roles.task == "auto" and y.nunique() == 2:
            notes.append(f"{y.name!r} has two values: for sets, give --task classification.")
        del known
        start("fitting")
        model.fit(X, y, X_target)
        start("checking")
        found, notes = model.diagnose(X_target, y=y_target), list(dict.fromkeys(notes))
        page = predict_page(model, found, y, notes, labelled.name, target.name, rows.columns)
        start("writing")
        columns = {name: column.to_numpy() for name, column in found.table().items()}
        write_together(
            {
                table_path: lambda path: write_table(path, rows, columns),
                page_path: lambda path: path.write_bytes(page.encode()),
            }
        )
    for warning in [*notes, *found.warnings]:
        click.echo(f"Warning: {warning}", err=True)
    click.echo(f"{found.headline}\n{summary(found)}\nWrote {table_path} and {page_path}")


def _estimator(
    classes: bool, weights: Any, predictions: Any, shift: str, seed: int, **given: Any
) -> Any:
    from conformal_shift import AutoConformalClassifier, AutoConformalRegressor

    given |= {"weight_column": weights, "random_state": seed}
    if not classes:
        return AutoConformalRegressor(prediction_column=predictions, **given)
    if predictions is not None:
        raise ValueError("--predictions is for regression: leave your column in as a feature")
    return AutoConformalClassifier(shift=shift, **given)


def _refuse_clashes(given: dict[str, Any]) -> None:
    typed = {
        flag
        for name, value in given.items()
        if value not in (None, "auto")
        for flag in (f"--{name}", f"--{name} {value}")
    }
    for first, second in CLASHES:
        if {first, second} <= typed:
            raise ValueError(f"{first} and {second} cannot be used together")
