import re
import runpy

import jupytext
import pytest
from nbclient import NotebookClient
from running import ROOT

NOTEBOOKS = sorted((ROOT / "notebooks").glob("*.py"))
each_notebook = pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.stem)


@each_notebook
def test_a_notebook_runs_and_draws_with_no_warning(path, tmp_path):
    notebook = jupytext.read(path)
    NotebookClient(notebook, resources={"metadata": {"path": tmp_path}}).execute()
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    assert any("image/png" in output.get("data", {}) for output in outputs)
    assert not [output.text for output in outputs if "Warning" in output.get("text", "")]
    assert "conformal_shift._" not in path.read_text()


@each_notebook
def test_every_exercise_has_a_solution_that_holds(path):
    solutions = path.parent / "solutions" / path.name
    exercises = re.findall(r"^(\d)\. ", jupytext.read(path).cells[-1].source, re.MULTILINE)
    assert exercises
    assert re.findall(r"## Solution (\d)", solutions.read_text()) == exercises
    runpy.run_path(str(solutions))
