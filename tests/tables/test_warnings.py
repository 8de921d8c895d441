"""What reading assumes reaches the user of each command."""

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner

from conformal_shift._cli.main import main
from conformal_shift._replication.airfoil.own_table import experiment_table

COMMANDS = [
    "predict --labelled t.csv --target t.csv --response y --model linear --ratio none",
    "online --table t.csv --forecast area --outcome y",
]


@pytest.fixture(autouse=True)
def _untidy_table(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    area, y = np.random.default_rng(0).integers(20, 90, (2, 80))
    rows = {"area": [f"{x} m2" for x in (*area, area.sum())], "y": [*y, y.sum()]}
    pd.DataFrame(rows | {"until": ["9999-12-31", "2024-06-30", "2024-01-31"] * 27}).to_csv("t.csv")


def assert_warned(output):
    warnings = " ".join(line for line in output.splitlines() if line.startswith("Warning: t.csv"))
    for words in ("only labels the rows", "left out row 82", "'area' is read as numbers"):
        assert words in warnings


@pytest.mark.parametrize("command", COMMANDS)
def test_a_command_warns(command):
    run = CliRunner().invoke(main, [*command.split(), "--out", "out"])
    assert run.exit_code == 0, run.output
    assert_warned(run.output)


def test_the_experiment_warns(capsys):
    assert list(experiment_table("t.csv", ["y"], [], 0.1, {})) == ["area", "until", "y"]
    assert_warned(capsys.readouterr().out)
