"""The five targets of release 0.1.0, beside a checkout of it, on all cores.

Both run in this environment, each from an empty folder, so this needs the git history. The first
run of each compiles Numba's code, which the later ones reuse. Ours does more: distribution claims,
paired differences, AgACI, Figure 6's network, and a report for each target. An airfoil trial's time
is that of making its table of 5000, with start-up and files.
"""

import os
import resource
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import numpy as np
from timing import ROOT

RELEASE = "db470d7"
TARGETS = ["airfoil", "theory", "label_shift", "pac", "online"]


class Row(NamedTuple):
    run: str
    CPU_time_over_the_release: str
    wall_time_over_the_release: str


def run(project: Path, folder: Path, *arguments: str) -> np.ndarray:
    """Its CPU and wall seconds."""
    command = [sys.executable, "-m", "snakemake", "-s", f"{project}/Snakefile", "-d", str(folder)]
    own = {"PYTHONPATH": f"{project}/src", "NUMBA_CACHE_DIR": f"{folder.parent}/numba"}
    start = clocks()
    subprocess.run([*command, *arguments], env=os.environ | own, check=True, capture_output=True)
    return clocks() - start


def clocks() -> np.ndarray:
    return np.array([sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]), time.perf_counter()])


def measure() -> list[Row]:
    with TemporaryDirectory() as name:
        release = Path(name, "checkout")
        subprocess.run(["git", "clone", "--quiet", ROOT, release], check=True)
        subprocess.run(["git", "checkout", "--quiet", RELEASE], cwd=release, check=True)
        subprocess.run(
            [sys.executable, "-m", "compileall", "-q", release, ROOT / "src"], check=True
        )

        def both(folder: str, *arguments: str) -> np.ndarray:
            return np.array(
                [
                    run(project, Path(name, side, folder), *(a.format(project) for a in arguments))
                    for side, project in {"ours": ROOT, "theirs": release}.items()
                ]
            )

        quick = [*TARGETS, "--configfile", "{}/config/quick.yaml"]
        times = {
            "The quick config, with compiling": both("first", *quick),
            "The quick config": both("quick", *quick),
            "An airfoil trial": (trials := both("default", "results/airfoil/trials.csv")),
            "The default config": trials + both("default", *TARGETS),
        }
    return [Row(run, *(f"{x:.2f}" for x in ours / theirs)) for run, (ours, theirs) in times.items()]
