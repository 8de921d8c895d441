"""What the benchmarks share."""

import os
import subprocess
import sys
import time
import tracemalloc
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryFile
from typing import NamedTuple

ROOT = Path(__file__).parents[1]


class Row(NamedTuple):
    """One line of a benchmark's table."""

    measure: str
    value: str


class Cost(NamedTuple):
    cpu_seconds: float
    wall_seconds: float
    peak_gibibytes: float


def cost_of(command: list[str], folder: Path, environment: dict[str, str] | None = None) -> Cost:
    """That of this command alone, whatever runs beside it."""
    with TemporaryFile("w+") as output:
        start = time.perf_counter()
        job = subprocess.Popen(command, cwd=folder, env=environment, stdout=output, stderr=output)
        with job:
            _, status, usage = os.wait4(job.pid, 0)
        wall = time.perf_counter() - start
        if status:
            output.seek(0)
            raise RuntimeError(f"{command} failed:\n{output.read()[-2000:]}")
    peak = usage.ru_maxrss / (2**30 if sys.platform == "darwin" else 2**20)
    return Cost(usage.ru_utime + usage.ru_stime, wall, peak)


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
