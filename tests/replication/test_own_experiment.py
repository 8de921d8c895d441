"""The airfoil experiment on another table."""

import pandas as pd
import pytest
from own import rows
from running import Project

from conformal_shift._replication.airfoil.figures import tilt
from conformal_shift._replication.airfoil.own_table import experiment_table


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    return Project(tmp_path_factory.mktemp("experiment"))


def read(folder, table, named=("y",), exclude=()):
    table.to_csv(folder / "table.csv", index=False, sep=";", decimal=",")
    return experiment_table(str(folder / "table.csv"), named, exclude, 0.1, {})


def test_a_table_becomes_numbers_under_the_config_s_names(tmp_path):
    table = rows(40).assign(day="1970-01-03", id=range(40))
    expected = table[["x", "y"]].assign(day=2.0, south=1.0 * (table["site"] == "south"))
    found = read(tmp_path, table, ["X", "y"], ["ID"])
    assert list(found) == ["day", "site: south", "X", "y"]
    assert (found.to_numpy() == expected[["day", "south", "x", "y"]].to_numpy()).all()


def test_the_bundled_table_is_in_its_own_units():
    table = experiment_table(None, ["progression"], [], 0.1, {})
    assert table.shape == (442, 11)
    assert table.loc[0, ["age", "bmi", "progression"]].tolist() == [59, 32.1, 151]


@pytest.mark.parametrize(
    ("table", "message"),
    [
        (rows(35), "a finite interval needs 36"),
        (rows(40).assign(z=[None, *range(39)]), "column 'z', row 2: an empty cell"),
        (rows(40).assign(id=[f"k{i}" for i in range(40)]), "'id' has 40 categories"),
        (rows(40).drop(columns="y"), "no column 'y'"),
    ],
)
def test_an_unusable_table_is_refused(tmp_path, table, message):
    with pytest.raises(ValueError, match=message):
        read(tmp_path, table)


def test_the_example_plans_airfoil_s_rules_and_figures(project):
    rules = project.planned("experiment", "--configfile", "config/diabetes.yaml")
    assert {"split", "logistic_ratios", "forest_ratios", "conformal"} <= rules
    assert "draw_experiment_figures" in rules


def test_a_figure_that_is_named_needs_only_its_own_study(project):
    for target in ("draw_theory_lemma", "figures/theory_lemma.png"):
        steps = {f"{step}_theory_lemma" for step in ("run", "gather", "draw")}
        assert project.planned(target) == steps


def test_a_user_s_table_gives_airfoil_s_trials_table(project, tmp_path):
    rows(400).to_excel(tmp_path / "mine.xlsx", index=False)
    section = (
        "experiment={table: mine.xlsx, response: Y, tilt: {x: 1}, trials: 40, "
        "arms: [shift_unweighted, shift_oracle]}"
    )
    project.run(path := "results/experiment/trials.csv", "-d", str(tmp_path), "--config", section)
    trials = pd.read_csv(tmp_path / path)
    assert list(trials) == ["trial", "arm", "coverage", "median_length", "infinite_share"]
    coverage = trials.groupby("arm")["coverage"].mean()
    assert coverage["shift_unweighted"] < 0.85 < coverage["shift_oracle"]


def test_the_target_asks_for_its_config(project):
    assert "config key experiment: missing" in project.run("experiment", fails=True)


def test_a_column_of_few_values_is_drawn_as_shares():
    shown = {"sample": ["test"] * 4 + ["shift"] * 4, "value": [1, 1, 2, 2, 1, 1, 1, 2]}
    bottom = tilt(pd.DataFrame(shown).assign(feature="sex", response=0.0), "y", {}).axes[1]
    assert [bar.get_height() for bar in bottom.patches] == [0.5, 0.5, 0.75, 0.25]
    assert not bottom.lines
