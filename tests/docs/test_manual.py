"""The manual's `python` and `bash` blocks run. An `sh` block needs a checkout or takes minutes."""

import os
import re
import runpy
import shutil
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest
from running import ROOT, Project

ADDING = ROOT / "docs/adding-a-paper.md"


def blocks(page, *languages):
    pattern = rf"^```({'|'.join(languages)})\n(.*?)^```"
    return re.findall(pattern, page.read_text("utf-8"), re.MULTILINE | re.DOTALL)


PAGES = [p for p in sorted(ROOT.glob("docs/*.md")) if p != ADDING and blocks(p, "python", "bash")]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_a_pages_examples_run(page, tmp_path, monkeypatch):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)
    names = {}
    for language, code in blocks(page, "python", "bash"):
        if language == "python":
            exec(code, names)
        else:
            done = subprocess.run(["bash", "-e", "-c", code], capture_output=True, text=True)
            assert done.returncode == 0, done.stderr


def test_a_paper_is_added_as_the_manual_says(tmp_path):
    project = Project(tmp_path)
    for _, code in blocks(ADDING, "python", "snakemake"):
        file = tmp_path / code.splitlines()[0].removeprefix("# ")
        file.parent.mkdir(exist_ok=True)
        file.write_text(code)
    include, settings = re.findall(r"`((?:include|ranks): .*?)`", ADDING.read_text("utf-8"))
    shared, snakefile = 'include: "workflow/rules/studies.smk"', tmp_path / "Snakefile"
    snakefile.write_text(snakefile.read_text().replace(shared, f"{include}\n{shared}"))
    with (tmp_path / "config/config.yaml").open("a") as config:
        config.write(settings)
    project.run("ranks")
    assert pd.read_csv(tmp_path / "results/claims.csv")["verdict"].tolist() == ["replicated"]
    assert (tmp_path / "figures/ranks.pdf").exists()


def test_the_example_files_are_those_that_their_script_makes(tmp_path):
    runpy.run_path(shutil.copy(ROOT / "examples/make.py", tmp_path))
    made = {file.name: file.read_bytes() for file in tmp_path.glob("*.csv")}
    assert len(made) == len(list(ROOT.glob("examples/*.csv")))
    assert made == {name: (ROOT / "examples" / name).read_bytes() for name in made}


def test_the_conda_environment_pins_what_make_installs():
    pins = re.findall(r'- "(.*)"', (ROOT / "envs/conda.yaml").read_text())
    assert pins == (ROOT / "envs/run.txt").read_text().splitlines()
