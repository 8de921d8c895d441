"""The five targets of release 0.1.0, beside a checkout of it.

Both run in this environment, each from an empty folder, so this needs the git history. The first
run of each compiles Numba's code, which the later ones reuse. Ours does more: distribution claims,
paired differences, AgACI, Figure 6's network, and a report for each target.

The configs run in turn, on all cores. An airfoil trial's time is that of making its table of 5000,
with start-up and files. The difference there is no larger than this machine's drift from minute to
minute, so those two run side by side, on a core each.
"""

import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import numpy as np
from timing import ROOT, cost_of

RELEASE = "db470d7"
TARGETS = ["airfoil", "theory", "label_shift", "pac", "online"]
QUICK = [*TARGETS, "--configfile", "config/quick.yaml"]
RUNS = {  # each one's arguments, and how many of the two sides run at once
    "The quick config, with compiling": (QUICK, 1),
    "The quick config": (QUICK, 1),
    "The default config": (TARGETS, 1),
    "An airfoil trial": (["results/airfoil/trials.csv", "--cores", "1"], 2),
}


class Row(NamedTuple):
    run: str
    CPU_time_over_the_release: str
    wall_time_over_the_release: str


def run(project: Path, cache: Path, arguments: list[str]) -> np.ndarray:
    """Its CPU and wall seconds."""
    own = os.environ | {"PYTHONPATH": f"{project}/src", "NUMBA_CACHE_DIR": str(cache)}
    with TemporaryDirectory() as folder:
        cost = cost_of([sys.executable, "-m", "snakemake", "-d", folder, *arguments], project, own)
    return np.array([cost.cpu_seconds, cost.wall_seconds])


def measure() -> list[Row]:
    rows = []
    with TemporaryDirectory() as name:
        release, caches = Path(name, "checkout"), [Path(name, "ours"), Path(name, "theirs")]
        subprocess.run(["git", "clone", "--quiet", ROOT, release], check=True)
        subprocess.run(["git", "checkout", "--quiet", RELEASE], cwd=release, check=True)
        sources = [release, ROOT / "src"]
        subprocess.run([sys.executable, "-m", "compileall", "-q", *sources], check=True)
        for label, (arguments, at_once) in RUNS.items():
            with ThreadPoolExecutor(at_once) as pool:
                ours, theirs = pool.map(run, [ROOT, release], caches, [arguments] * 2)
            rows.append(Row(label, *(f"{ratio:.2f}" for ratio in ours / theirs)))
    return rows
