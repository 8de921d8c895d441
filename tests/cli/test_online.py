"""The `online` command, its report and its state file."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from browser import opened
from numpy.testing import assert_allclose, assert_array_equal
from own import command, contents, error_of

from conformal_shift.online import DtACI, forecast_intervals

# Release 0.1.0 wrote these states, which lack row 40 and had row 20 late, and then the upper ends
# in continued.csv. Never write them again.
VERSION_1 = Path(__file__).parent / "online_state_v1"
COLUMNS = ["--forecast", "forecast", "--outcome", "sales", "--out", "out"]
NAMED = {"forecast": "forecast", "outcome": "sales", "time": "day"}
STATE = ["--time", "day", "--state", "state.json"]
ERRORS = np.abs(np.random.default_rng(0).normal(size=62))
DAYS = pd.DataFrame(
    {"day": pd.date_range("2024-01-01", periods=62), "forecast": 0, "sales": ERRORS}
)


@pytest.fixture(autouse=True)
def _in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def online(table, *more):
    table.to_csv("table.csv", index=False)
    return command("online", "--table", "table.csv", *COLUMNS, *more)


def written():
    return pd.read_csv("out/intervals.csv", engine="pyarrow")


def test_a_state_file_continues_with_its_settings_and_counts_nothing_twice():
    forecast_intervals(DAYS[:40], **NAMED, method="dtaci", alpha=0.2).save("state.json")
    assert "22 new, 62 in all" in online(DAYS[30:][::-1], *STATE).output
    assert_allclose(written()["upper"][::-1], DtACI(0.2).run(ERRORS)[30:], 1e-15)
    before = contents(Path("out")), Path("state.json").read_bytes()
    revised = DAYS.assign(sales=DAYS["sales"].mask(DAYS.index == 60, 99))
    result = online(revised[30:][::-1], *STATE)
    assert "0 new, 62 in all" in result.stdout
    assert "Row 3 was counted earlier" in result.stderr
    assert "give --revise" in result.stderr
    assert Path("state.json").read_bytes() == before[1]
    assert contents(Path("out"))["coverage.png"] == before[0]["coverage.png"]


@pytest.mark.parametrize("method", ["aci", "dtaci", "mvp"])
def test_a_version_1_state_continues_with_the_same_intervals(method):
    table = pd.read_csv(VERSION_1 / "continued.csv", engine="pyarrow")
    forecast_intervals(table[40:41], **NAMED, state=VERSION_1 / f"{method}.json").save("state.json")
    assert json.loads(Path("state.json").read_text())["version"] == 2
    found = forecast_intervals(table, **NAMED, state="state.json")
    assert_allclose(found.intervals["upper"], table[method], 1e-14)
    assert (found.warnings, found.new_outcomes) == ([], 40)


def test_a_state_keeps_its_link_its_permissions_and_its_order_of_day_and_month():
    table = DAYS.assign(day=DAYS["day"].dt.strftime("%d/%m/%Y"))
    forecast_intervals(table[:60], **NAMED).save(real := Path("real.json"))
    real.chmod(0o600)
    Path("state.json").symlink_to(real)
    result = online(table[60:], *STATE, "--forget", "2024-01-01..02/01/2024")  # 1 and 2 March
    assert "2 new, 60 in all" in result.output
    assert_array_equal(
        written()["upper"], forecast_intervals(DAYS[2:], **NAMED).intervals["upper"][-2:]
    )
    assert Path("state.json").is_symlink()
    assert real.stat().st_mode & 0o777 == 0o600


def test_a_table_with_no_outcome_yet_gets_infinite_intervals():
    assert "too few outcomes" in online(DAYS.assign(sales=np.nan)).output
    assert set(written()["upper"]) == {np.inf}


def test_the_report_puts_the_worst_first_and_shows_names_as_text():
    rng, worst = np.random.default_rng(0), "<b>東京</b>"
    table = pd.concat(
        DAYS.assign(
            shop=shop,
            cutoff=DAYS["day"] - pd.Timedelta(days=lead),
            sales=1.2 ** np.arange(62) if shop == worst else rng.normal(size=62),
        )
        for shop in [*range(250), worst]
        for lead in (1, 2)
    )
    panel = {"time": "day", "series": "shop", "issued": "cutoff"}
    flags = [word for name, column in panel.items() for word in (f"--{name}", column.upper())]
    assert online(table, *flags, "--alpha", "0.2,0.1").exit_code == 0
    expected = forecast_intervals(table, **NAMED | panel, alpha=[0.2, 0.1]).intervals
    assert_array_equal(written()[["lower_80", "upper_80", "lower_90", "upper_90"]], expected)
    record = json.loads(Path("out/report.json").read_bytes(), parse_constant=pytest.fail)
    held = written().eval("lower_80 <= sales <= upper_80")
    assert (record["verdict"], record["coverage"]) == ("doubtful", held.mean())
    assert record["by_series"][0]["series"] == [worst]
    assert record["by_series"][0]["coverage"] == held[written()["shop"] == worst].mean()
    assert (len(record["streams"]), len(record["by_lead"])) == (502, 2)
    with opened(Path("out/report.html").absolute(), width=390) as page:
        assert page.locator("#series td").first.inner_text() == worst
        assert page.locator("#bands figcaption").first.inner_text().startswith(worst)
        assert page.locator("tr:visible").count() < 40
        assert page.evaluate("document.documentElement.scrollWidth") <= 390


@pytest.mark.parametrize(
    ("table", "more", "state", "message"),
    [
        (DAYS, STATE[2:], {}, "--state needs --time"),
        (DAYS, [*STATE, "--alpha", "0.1"], {}, "was started with --alpha 0.2"),
        (DAYS, [*STATE, "--state", "table.csv"], {}, "is an input"),
        (DAYS, STATE, {"version": 3}, "from a newer release"),
        (DAYS, STATE, {"errors": [1.0]}, "is damaged"),
        (DAYS, STATE, {"settings": {}}, "is damaged"),
        (DAYS, ["--method", "mvp", "--gamma", "0.1"], {}, "--gamma does not apply"),
        (DAYS.assign(day=range(62)), STATE, {}, "are dates, but the table's are numbers"),
        (DAYS.assign(shop=1), [*STATE, "--series", "shop"], {}, "was started without --series"),
        (DAYS.iloc[[0, 1, 1]], STATE, {}, "row 4: '2024-01-02' is an earlier row's time"),
        (DAYS.assign(forecast=np.nan), STATE, {}, "every row needs a forecast"),
        (DAYS, [*STATE, "--forget", "1999-01-01"], {}, "has no row at 1999-01-01"),
        (DAYS, [*STATE, "--forget", "7"], {}, "--forget takes a date"),
    ],
)
def test_bad_input_gets_one_line_and_changes_nothing(table, more, state, message):
    saved = json.loads((VERSION_1 / "aci.json").read_text())
    Path("state.json").write_text(before := json.dumps(saved | state))
    assert message in error_of(online(table, *more))
    assert Path("state.json").read_text() == before
    assert not Path("out").exists()


@pytest.mark.parametrize(
    "damage",
    [
        lambda saved: saved["blocks"].clear(),
        lambda saved: saved["blocks"][0].update(data="AAAA" + saved["blocks"][0]["data"][4:]),
        lambda saved: saved["streams"].update(count=2),
        lambda saved: saved["settings"].update(method="pid"),
        lambda saved: saved["settings"].update(window=5),
        lambda saved: saved.pop("calendar"),
    ],
)
def test_a_damaged_state_is_refused(damage):
    forecast_intervals(DAYS, **NAMED).save(path := Path("state.json"))
    damage(saved := json.loads(path.read_text()))
    path.write_text(json.dumps(saved))
    assert "state.json is damaged" in error_of(online(DAYS, *STATE))
