"""The `predict` command, its files and its report."""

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
    with opened(finished / "out/report.html", width=390) as page:
        assert page.inner_text("#verdict h1").startswith("The target's responses bear")
        assert f"They hold {100 * coverage:.3g}% of the 150" in page.inner_text("#verdict")
        assert "Y given X is unchanged" in page.inner_text("#unchecked")
        widths = page.evaluate("[...document.images].map(image => image.naturalWidth)")
        assert len(widths) == 6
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
