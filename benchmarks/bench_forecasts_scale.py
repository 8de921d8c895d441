"""The whole `online` command on simulated shops, from a CSV file to its reports and state.

Times are CPU time of one run, and include starting Python. A daily update brings one new outcome
for each of the 10,000 series.
"""

import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
from timing import Row

from conformal_shift.online import forecast_intervals

SERIES, DAYS = 10_000, 200
COLUMNS = {"series": "shop", "time": "day", "forecast": "forecast", "outcome": "sales"}


def shops(series: int, first: int, days: int) -> pd.DataFrame:
    shop, day = np.indices((series, days)).reshape(2, -1)
    size = 10.0 + shop % 500
    sales = np.random.default_rng(first).normal(size, size / 10).round(2)
    dates = (first + day + np.datetime64("2020-01-01")).astype("datetime64[s]")
    return pd.DataFrame({"shop": shop, "day": dates, "forecast": size, "sales": sales})


def command(table: pd.DataFrame, state: Path, *more: str) -> tuple[float, float]:
    """Its CPU seconds and its peak memory in GiB."""
    table.to_csv(path := state.with_name("table.csv"), index=False)
    given = COLUMNS | {"table": path, "state": state, "out": state.with_name("out")}
    words = [f"--{name}={value}" for name, value in given.items()]
    # A child's peak memory starts from its parent's, so a small parent stands between.
    parent = (
        "import resource, subprocess, sys;"
        "subprocess.run(sys.argv[1:], check=True, capture_output=True);"
        "used = resource.getrusage(resource.RUSAGE_CHILDREN);"
        "print(used.ru_utime + used.ru_stime, used.ru_maxrss)"
    )
    line = [sys.executable, "-c", parent, sys.executable, "-m", "conformal_shift", "online"]
    seconds, kibibytes = map(float, subprocess.check_output([*line, *words, *more]).split())
    return seconds, kibibytes / 2**20


def measure() -> list[Row]:
    rows = []

    def add(measure: str, used: tuple[float, float]) -> None:
        rows.append(Row(measure, "{:.1f} s, {:.2f} GiB".format(*used)))

    with TemporaryDirectory() as name:
        folder = Path(name)
        for method in ("pid", "aci"):
            command(shops(2, 0, 2), folder / f"{method}.json", "--method", method)  # compiles
            for series in (SERIES // 10, SERIES):
                state = folder / f"{method}_{series}.json"
                used = command(shops(series, 0, DAYS), state, "--method", method)
                add(f"{series:,} series of {DAYS} rows, {method}", used)
        short = command(shops(SERIES, DAYS, 1), state)
        add(f"A daily update after {DAYS} days, aci", short)
        found = state
        for first in range(DAYS + 1, 10 * DAYS, DAYS):
            found = forecast_intervals(shops(SERIES, first, DAYS), state=found, **COLUMNS)
        found.save(state)
        del found
        long = command(shops(SERIES, 10 * DAYS + 1, 1), state)
        add(f"A daily update after {10 * DAYS:,} days, aci", long)
        rows.append(Row("The second update's time over the first's", f"{long[0] / short[0]:.2f}"))
        rows.append(Row("The state by then", f"{state.stat().st_size / 2**20:.0f} MiB"))
    return rows
