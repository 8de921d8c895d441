"""Run the real Snakefile from a copy of the project, so that tests may edit its code."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parents[1]


class Project:
    def __init__(self, folder):
        self.folder = folder
        for name in ("src", "workflow", "config", "profiles", "envs"):
            shutil.copytree(ROOT / name, folder / name)
        shutil.copy(ROOT / "Snakefile", folder)

    def start(self, *arguments, cores=2):
        return subprocess.Popen(
            [sys.executable, "-m", "snakemake", "--cores", str(cores), *arguments],
            cwd=self.folder,
            env=os.environ | {"PYTHONPATH": str(self.folder / "src")},
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            start_new_session=True,
        )

    def run(self, *arguments, fails=False, cores=2):
        process = self.start(*arguments, cores=cores)
        output = process.communicate()[0]
        assert (process.returncode != 0) == fails, output
        return output

    def planned(self, *arguments):
        """The rules that a run would execute."""
        output = self.run("--dry-run", *arguments)
        return set(re.findall(r"^(\w+) +\d+$", output, re.MULTILINE)) - {"total"}

    def read(self, path):
        return (self.folder / path).read_bytes()
