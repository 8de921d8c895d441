"""Wall time of the workflow and the tests, on all cores, from an empty folder."""

import subprocess
import sys
from functools import partial
from tempfile import TemporaryDirectory

from timing import ROOT, Row, seconds, snakemake

TARGETS = [
    "airfoil",
    "theory",
    "label_shift",
    "pac",
    "online",
    "nonexchangeable",
    "jackknife",
    "all",
]


def minutes(folder: str, *arguments: str) -> float:
    return seconds(partial(snakemake, folder, *arguments), repeats=1) / 60


def measure() -> list[Row]:
    with TemporaryDirectory() as folder:
        times = {target: minutes(folder, target) for target in TARGETS}
    with TemporaryDirectory() as folder:
        quick = minutes(folder, "--configfile", str(ROOT / "config/quick.yaml"))
    tests = [sys.executable, "-m", "pytest", "-n", "2", "--dist", "loadgroup"]
    testing = seconds(partial(subprocess.run, tests, cwd=ROOT, check=True, capture_output=True), 1)
    return [
        *(Row(f"Target {t}", f"{times[t]:.1f} min") for t in TARGETS if t != "all"),
        Row("Those in turn, and the report", f"{sum(times.values()):.1f} min"),
        Row("The quick config", f"{quick:.1f} min"),
        Row("The tests", f"{testing / 60:.1f} min"),
    ]
