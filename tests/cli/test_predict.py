"""The `predict` command, its files and its report."""

import json
import os
import subprocess
import sys

import pandas as pd
import pytest
from browser import opened
from own import command, contents, error_of, rows

from conformal_shift import AutoConformalRegressor
from conformal_shift._tables import writing

MARKUP = "<script>alert(1)</script> $x$"
ARGUMENTS = ["predict", "--labelled", "a.csv", "--target", "b.csv", "--response", "y"]
QUICK = ["--out", "out", "--model", "linear", "--ratio", "logistic"]
pytestmark = pytest.mark.xdist_group("predict")


def write_tables(folder):
    for name, table in {"a.csv": rows(400), "b.csv": rows(150, 0.4)}.items():
        table = table.rename(columns={"x": MARKUP}).assign(weight="007.50")
        table.to_csv(folder / name, index=False)


@pytest.fixture(scope="module")
def finished(tmp_path_factory):
    write_tables(folder := tmp_path_factory.mktemp("predict"))
    program = [sys.executable, "-m", "conformal_shift", *ARGUMENTS, "--out", "out"]
    subprocess.run(program, cwd=folder, env=os.environ | {"OMP_NUM_THREADS": "2"}, check=True)
    return folder


@pytest.fixture
def here(tmp_path, monkeypatch):
    write_tables(tmp_path)
    monkeypatch.chdir(tmp_path)
    return tmp_path


def test_the_output_is_the_target_with_four_more_columns(finished):
    target, written = (
        pd.read_csv(finished / n, dtype=str) for n in ("b.csv", "out/predictions.csv")
    )
    assert list(written)[3:] == ["weight_input", "prediction", "lower", "upper", "weight"]
    assert written.iloc[:, :4].to_numpy().tolist() == target.to_numpy().tolist()


def test_the_same_seed_gives_the_same_bytes(finished, here):
    assert command(*ARGUMENTS, "--out", "out").exit_code == 0
    assert contents(here / "out") == contents(finished / "out")


def test_the_report_opens_in_a_browser(finished):
    written = pd.read_csv(finished / "out/predictions.csv")
    coverage = written["y"].between(written["lower"], written["upper"]).mean()
    record = json.loads((finished / "out/report.json").read_text())
    assert record["coverage"] == record["coverage_of_finite"] == coverage
    with opened(finished / "out/report.html", width=390) as page:
        assert page.inner_text("#verdict h1") == record["headline"]
        assert f"They hold {100 * coverage:.3g}% of the 150" in page.inner_text("#verdict")
        assert "Y given X is unchanged" in page.inner_text("#unchecked")
        widths = page.evaluate("[...document.images].map(image => image.naturalWidth)")
        assert len(widths) >= 3
        assert all(widths)
        assert MARKUP in page.text_content("body")
        assert page.locator("script").count() == 0
        assert page.evaluate("document.documentElement.scrollWidth") == 390


def test_a_disjoint_target_gets_a_warning_and_infinite_intervals(here):
    pd.read_csv("b.csv").assign(site="west").to_csv("b.csv", index=False)
    result = command(*ARGUMENTS, *QUICK)
    assert "150 of 150 target rows lie outside the labelled data" in result.stderr
    assert "Do not rely on these intervals" in (here / "out/report.html").read_text()
    assert set(pd.read_csv("out/predictions.csv", dtype=str)["lower"]) == {"-inf"}


def test_classification_writes_sets(here):
    assert command(*ARGUMENTS[:-1], "site", *QUICK).exit_code == 0
    assert list(pd.read_csv("out/predictions.csv"))[4:] == [
        "prediction",
        "set",
        "set_size",
        "weight",
    ]


@pytest.mark.parametrize(
    ("more", "message"),
    [
        (["--response", "z"], "a.csv has no column 'z' (given as --response)"),
        (["--alpha", "0.001"], "too few labelled rows for alpha 0.001"),
        (["--alpha", "90"], "--alpha"),
        (["--alpha", "nan"], "--alpha"),
        (["--group", "z"], "no column 'z' (given as --group)"),
        (["--by", "z"], "no column 'z' (given as --by)"),
        (["--target-labelled", "b.csv", "--delta", "0.1"], "cannot be used together"),
        (["--at-least", "5", "--at-most", "1"], "lower limit must be below"),
        (["--exclude", "z"], "no column 'z'"),
        (["--weights", "weight", "--ratio", "forest"], "cannot be used together"),
        (["--weights", "site"], "column 'site', row 2"),
        (["--target", "none.csv"], "none.csv"),
        (["--encoding", "nonsense"], "no encoding called 'nonsense'"),
        (["--out", "a.csv/out"], "not a folder"),
    ],
)
def test_bad_input_gets_one_line_and_no_output(here, more, message):
    before = contents(here)
    assert message in error_of(command(*ARGUMENTS, "--out", "out", *more))
    assert contents(here) == before


def test_a_stray_word_is_not_a_category(here):
    table = pd.read_csv("a.csv", dtype=str)
    table.loc[40, MARKUP] = "broken"
    table.to_csv("a.csv", index=False)
    assert "row 42: 'broken' is not a number" in error_of(command(*ARGUMENTS, *QUICK))


def test_an_input_is_never_overwritten(here):
    (here / "b.csv").rename("predictions.csv")
    result = command(*ARGUMENTS, "--target", "predictions.csv", "--out", here)
    assert "is an input" in error_of(result)


def test_a_failed_write_leaves_the_earlier_output(here, monkeypatch):
    def fail(path, *_):
        path.write_text("half")
        raise OSError(28, "No space left on device")

    (here / "out").mkdir()
    for name in (before := {"predictions.csv": b"old", "report.html": b"old"}):
        (here / "out" / name).write_bytes(b"old")
    monkeypatch.setattr(writing, "write_table", fail)
    assert "No space left" in error_of(command(*ARGUMENTS, *QUICK))
    assert contents(here / "out") == before


@pytest.mark.parametrize("name", ["predict", "online"])
def test_help_imports_nothing_heavy(name):
    program = [sys.executable, "-X", "importtime", "-m", "conformal_shift", name, "--help"]
    result = subprocess.run(program, capture_output=True, text=True, check=True)
    assert "--alpha" in result.stdout
    assert not {"numpy", "pandas", "pyarrow", "pydantic"} & set(result.stderr.split())


def test_the_estimator_on_data_frames_gives_the_command_s_intervals(here):
    for name in ("a.csv", "b.csv"):
        table = pd.read_csv(name)
        table["day"] = pd.date_range("2024-01-01", "2024-12-31", len(table)).strftime("%d/%m/%Y")
        table["new"] = table.index % 3 == 0
        table.loc[::7, MARKUP] = table.loc[::9, "site"] = table.loc[1::11, "day"] = None
        table.assign(id=table.index).to_csv(name, index=False)
    assert command(*ARGUMENTS, *QUICK, "--exclude", "ID", "--seed", 3).exit_code == 0
    labelled, target = (pd.read_csv(name).drop(columns="id") for name in ("a.csv", "b.csv"))
    model = AutoConformalRegressor(model="linear", ratio="logistic", random_state=3)
    model.fit(labelled.drop(columns="y"), labelled["y"], X_target=target)
    written = pd.read_csv("out/predictions.csv", converters={"lower": float, "upper": float})
    assert model.predict_interval(target).tolist() == written[["lower", "upper"]].values.tolist()


def test_several_levels_target_labels_and_strictness(here):
    target = pd.read_csv("b.csv").assign(y=lambda table: table["y"] + 4)
    target.to_csv("b.csv", index=False)
    few = rows(200, 0.4).rename(columns={"x": MARKUP}).assign(weight=7.5, y=lambda t: t["y"] + 4)
    few.to_csv("c.csv", index=False, sep=";")
    assert command(*ARGUMENTS, *QUICK, "--strict").exit_code == 3
    assert json.loads((here / "out/report.json").read_text())["verdict"] == "bad"
    more = "--strict", "--target-labelled", "c.csv", "--alpha", "0.2,0.1", "--by", "SITE"
    assert command(*ARGUMENTS, *QUICK, *more).exit_code == 0
    written = pd.read_csv("out/predictions.csv")
    assert list(written)[5:9] == ["lower_80", "upper_80", "lower_90", "upper_90"]
    record = json.loads((here / "out/report.json").read_text())
    covered = written["y"].between(written["lower_90"], written["upper_90"])
    by_site = {group["value"]: group["coverage"] for group in record["by"]}
    assert by_site == pytest.approx(covered.groupby(written["site"]).mean().to_dict())
    assert "whatever has changed" in record["guarantee"]


def test_the_page_lists_rows_outside_and_sets_names_as_text(here):
    long = "面積" + "_of_the_ground_floor" * 5
    for name, count in {"a.csv": 400, "b.csv": 150}.items():
        table = rows(count).assign(**{f"{long}_{i}": lambda t: t.index % 7 for i in (1, 2)})
        if name == "b.csv":
            table.loc[3, "x"], table.loc[::2, f"{long}_2"], table.loc[:99, "site"] = (
                99,
                None,
                "south",
            )
        table.loc[1, f"{long}_2"] = None
        table.to_csv(name, index=False)
    assert command(*ARGUMENTS, *QUICK).exit_code == 0
    assert pd.read_csv("out/predictions.csv")["caution"].dropna().index.tolist() == [3]
    with opened(here / "out/report.html", width=390) as page:
        assert page.inner_text("#flagged tr").split("\t")[0] == "5"
        assert "outside: x is above its highest" in page.inner_text("#flagged tr")
        assert f"{long}_1" in page.inner_text("#gaps")
        assert f"{long}_2" in page.inner_text("#missing")
        assert page.locator(".bars", has_text="south").count() == 1
        assert page.evaluate("document.documentElement.scrollWidth") == 390


def test_the_sets_that_hold_every_class_are_counted(here):
    said = command(*ARGUMENTS[:-1], "site", *QUICK, "--exclude", "y").output
    full = (pd.read_csv("out/predictions.csv")["set_size"] == 2).mean()
    assert f"{100 * full:.3g}% hold every class" in said
