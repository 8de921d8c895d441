import pytest
from click.testing import CliRunner

from conformal_shift._cli.main import main
from conformal_shift._replication.pipeline.project import committed_results

CLAIMS = "study,claim,ours,standard_error,verdict,trials\na,mean,{},{},{},{}\n"
SUMMARY = "arm,metric,trials,mean,mean_se,sd,median,median_se\nx,length,500,{},0.1,2,inf,0\n"


def write(folder, tables):
    for path, text in tables.items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_text(text, encoding="utf-8")
    return str(folder)


def run(folder, claim=(0.9, 0.003, "replicated", 500), length=20):
    tables = {"claims.csv": CLAIMS.format(*claim), "a/b/summary.csv": SUMMARY.format(length)}
    return write(folder, {f"results/{path}": text for path, text in tables.items()})


@pytest.mark.parametrize(
    ("change", "status", "said"),
    [
        ({}, 0, "claims.csv: 1 identical\nresults/a/b/summary.csv: 2 identical"),
        # Four combined standard errors are 4 hypot(0.003, 0.004) = 0.02.
        ({"claim": (0.919, 0.004, "replicated", 500)}, 0, "1 within Monte Carlo error"),
        ({"claim": (0.921, 0.004, "replicated", 500)}, 1, "a: mean: was 0.9 "),
        ({"claim": (0.901, 0.003, "differs", 500)}, 1, "1 with the verdict reversed"),
        ({"claim": (1, 0, "underpowered", 3)}, 0, "too few trials to tell"),
        ({"claim": ("", "", "not run", 0)}, 0, "1 in one run only"),
        ({"length": 21}, 1, "arm x: mean of length: was 20 "),
        ({"length": "inf"}, 1, "1 beyond Monte Carlo error"),
        ({"length": "long"}, 1, "summary.csv is not as the pipeline wrote it"),
    ],
)
def test_a_difference_is_named_by_its_kind(tmp_path, change, status, said):
    arguments = [run(tmp_path / "new", **change), "--against", run(tmp_path / "old")]
    result = CliRunner().invoke(main, ["compare", *arguments])
    assert result.exit_code == status
    assert said in result.output


def test_the_committed_run_is_the_default_reference(tmp_path):
    tables = committed_results()
    assert CliRunner().invoke(main, ["compare", write(tmp_path, tables)]).exit_code == 0
    tables["results/claims.csv"] = tables["results/claims.csv"].replace("replicated", "differs", 1)
    result = CliRunner().invoke(main, ["compare", write(tmp_path, tables)])
    assert result.exit_code == 1
    assert "1 with the verdict reversed" in result.output


@pytest.mark.parametrize("table", ["claims.csv", "a/b/summary.csv"])
@pytest.mark.parametrize("lines", [0, 1])
def test_an_emptied_table_is_no_agreement(tmp_path, table, lines):
    arguments = [run(tmp_path / "new"), "--against", run(tmp_path / "old")]
    file = tmp_path / "new/results" / table
    file.write_text("".join(file.read_text().splitlines(keepends=True)[:lines]))
    result = CliRunner().invoke(main, ["compare", *arguments])
    assert (result.exit_code, f"{table} in the folder has no rows" in result.output) == (1, True)


def test_in_a_copy_of_the_project_only_what_ran_counts(tmp_path):
    arguments = ["compare", write(tmp_path, committed_results() | {"Snakefile": ""})]
    assert "has no results/claims.csv of its own" in CliRunner().invoke(main, arguments).output
    write(tmp_path, {"results/airfoil/claims.csv": "", "results/airfoil/trials.csv": ""})
    output = CliRunner().invoke(main, arguments).output
    assert "airfoil/summary.csv: 48 identical\n" in output
    assert "lemma/summary.csv: 96 in one run only" in output


def test_a_folder_without_results_is_a_clear_error(tmp_path):
    result = CliRunner().invoke(main, ["compare", str(tmp_path)])
    assert result.exit_code == 1
    assert "has no results/claims.csv" in result.output
