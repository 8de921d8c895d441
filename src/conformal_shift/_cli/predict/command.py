"""`conformal-shift predict`."""

from pathlib import Path
from typing import Any

import click

from conformal_shift._cli import options
from conformal_shift._cli.progress import steps

CLASHES = [
    ("--weights", "--ratio"),
    ("--predictions", "--model"),
    *(("--target-labelled", flag) for flag in ("--weights", "--delta")),
    *(("--shift label", flag) for flag in ("--weights", "--ratio", "--delta", "--task regression")),
]
UNTRUSTED = 3  # the exit status under --strict; 1 and 2 are for bad input


@click.command()
@click.option("--labelled", required=True, type=options.INPUT, help="Rows with the response.")
@click.option("--target", required=True, type=options.INPUT, help="Rows to predict.")
@click.option(
    "--target-labelled", type=options.INPUT, help="Random target rows with the response, say 100."
)
@options.column("--response", "The column to predict.", required=True)
@options.out
@options.levels
@options.seed
@options.column(
    "--exclude", "Not a feature, such as an identifier. Repeat for more.", multiple=True
)
@options.column(
    "--categorical", "Codes, though they look like numbers. Repeat for more.", multiple=True
)
@options.column("--group", "Rows with one value belong together, such as a patient's.")
@options.column("--by", "Report coverage and length for each of its values in the target.")
@options.choice("--task", "auto regression classification", "auto classifies a response of text.")
@options.choice("--shift", "covariate label", "What changes: the features, or the classes' shares.")
@options.choice("--model", "auto linear trees boosting", "auto blends them by cross-validation.")
@options.choice("--score", "auto absolute normalised quantile", "The intervals' shape.")
@options.at_least
@options.at_most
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
@click.option("--strict", is_flag=True, help="Exit with 3 if the verdict is doubtful or bad.")
@options.layout
def predict(labelled: Path, target: Path, out: Path, strict: bool, **given: Any) -> None:
    """Intervals for a shifted table, and whether to trust them.

    Writes predictions.csv, report.html and report.json in the folder.

    Give --separator, --decimal, --encoding, --header-row or --sheet once for all tables, or once
    for each: the labelled table, the target, and the labelled target rows.
    """
    from conformal_shift._cli.predict import inputs
    from conformal_shift._cli.predict.report import Report
    from conformal_shift._tables.outputs import check_outputs, write_together
    from conformal_shift._tables.reading import check_file, read_table
    from conformal_shift._tables.table import Layout
    from conformal_shift._tables.writing import write_table

    _refuse_clashes(given)
    paths = [labelled, target, *filter(None, [given.pop("target_labelled")])]
    layouts = [Layout(**layout) for layout in options.pop_layouts(given, files=len(paths))]
    if given["shift"] == "label":
        given["task"] = "classification"
    roles = inputs.Roles(**{role: given.pop(role) for role in inputs.Roles.__annotations__})
    outputs = [out / name for name in ("predictions.csv", "report.html", "report.json")]
    check_outputs(outputs, paths)
    for path in paths:
        check_file(path)
    with steps(4, paths) as start:
        start("reading")
        tables = list(map(read_table, paths, layouts))
        (y, y_target, *y_few), rows = inputs.responses(tables, roles), tables[1]
        X, X_target, *X_few = inputs.features(tables, roles)
        by = None if roles.by is None else inputs.grouping(rows, roles.by)
        named = roles.weights, roles.predictions, roles.group
        weights, own, group = (name and tables[0].find(name) for name in named)
        model = _estimator(y.dtype == object, weights, own, **given)
        notes = list(dict.fromkeys(note for table in tables for note in table.notes))
        if y.dtype != object and roles.task == "auto" and y.nunique() == 2:
            notes.append(f"{y.name!r} has two values: for sets, give --task classification.")
        del tables  # the labelled table's text is large, and no longer needed
        start("fitting")
        model.fit(X, y, X_target, (*X_few, *y_few) or None, group)
        start("checking")
        found = model.diagnose(X_target, y=y_target)
        report = Report(model, found, y, rows, paths, notes, None if by is None else found.by(by))
        page, record = report.page(), report.json()
        start("writing")
        columns = {name: column.to_numpy() for name, column in found.table().items()}
        write_together(
            {
                outputs[0]: lambda path: write_table(path, rows, columns),
                outputs[1]: lambda path: path.write_bytes(page.encode()),
                outputs[2]: lambda path: path.write_bytes(record.encode()),
            }
        )
    for warning in report.warnings:
        click.echo(f"Warning: {warning}", err=True)
    click.echo(f"{found.headline}\n{report.summary}\nWrote {', '.join(map(str, outputs))}")
    if strict and found.verdict in ("doubtful", "bad"):
        raise SystemExit(UNTRUSTED)


def _estimator(classes: bool, weights: Any, own: Any, **given: Any) -> Any:
    from conformal_shift import AutoConformalClassifier, AutoConformalRegressor

    shared = {name: given[name] for name in ("model", "ratio", "delta")}
    shared |= {"weight_column": weights, "random_state": given["seed"]}
    alpha = given["alpha"] if len(given["alpha"]) > 1 else given["alpha"][0]
    score, limits = given["score"], (given["at_least"], given["at_most"])
    if not classes:
        return AutoConformalRegressor(
            alpha, score_type=score, limits=limits, prediction_column=own, **shared
        )
    if own is not None:
        raise ValueError("--predictions is for regression: leave your column in as a feature")
    if (score, limits) != ("auto", (None, None)):
        raise ValueError("--score, --at-least and --at-most are for regression")
    return AutoConformalClassifier(alpha, shift=given["shift"], **shared)


def _refuse_clashes(given: dict[str, Any]) -> None:
    flags = {f"--{name.replace('_', '-')}": value for name, value in given.items()}
    typed = {flag for flag, value in flags.items() if value not in (None, "auto")}
    typed |= {f"{flag} {flags[flag]}" for flag in typed}
    for first, second in CLASHES:
        if {first, second} <= typed:
            raise ValueError(f"{first} and {second} cannot be used together")
