"""What the benchmarks share."""

import subprocess
import sys
import time
import tracemalloc
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).parents[1]


class Row(NamedTuple):
    """One line of a benchmark's table."""

    measure: str
    value: str


def seconds(work: Callable[[], object], repeats: int = 3) -> float:
    """The least wall time of several runs."""
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return min(times)


def peak_mebibytes(work: Callable[[], object]) -> float:
    """The most memory that Python and NumPy hold during the work."""
    tracemalloc.start()
    work()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / 2**20


def snakemake(folder: str, *arguments: str) -> None:
    command = [sys.executable, "-m", "snakemake", "-s", str(ROOT / "Snakefile"), "-d", folder]
    subprocess.run([*command, *arguments], check=True, capture_output=True)
