"""A job's log: its warnings, its error if any, and what it cost."""

import re
import resource
import sys
import time
import traceback
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stderr
from pathlib import Path
from typing import Any, NamedTuple


class Cost(NamedTuple):
    seconds: float
    mebibytes: float


@contextmanager
def logged(job: Any) -> Iterator[None]:
    path = job.log[0]
    with open(path, "w", encoding="utf-8") as log, redirect_stderr(log):
        try:
            yield
        except Exception as error:
            traceback.print_exc()
            raise SystemExit(f"Error: {error} ({type(error).__name__}; see {path})") from None
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
        mebibytes = peak / (2**20 if sys.platform == "darwin" else 2**10)
        print(f"cost: {time.process_time():.2f} CPU s, {mebibytes:.0f} MiB", file=log)


def read_cost(path: str | Path) -> Cost | None:
    """None if the log is gone, or its job did not end well."""
    text = Path(path).read_text(encoding="utf-8") if Path(path).exists() else ""
    found = re.search(r"cost: ([\d.]+) CPU s, (\d+) MiB$", text)
    return Cost(*map(float, found.groups())) if found else None
