"""A job's log: its warnings, its error if any, and what it cost."""

import gc
import re
import resource
import sys
import time
import traceback
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, redirect_stderr
from pathlib import Path
from typing import Any


@contextmanager
def logged(job: Any) -> Iterator[None]:
    path = job.log[0]
    gc.freeze()  # searching the libraries for garbage, as at exit, takes a fifth of a short job
    with open(path, "w", encoding="utf-8") as log, redirect_stderr(log):
        try:
            yield
        except Exception as error:
            traceback.print_exc()
            raise SystemExit(f"Error: {error} ({type(error).__name__}; see {path})") from None
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
        mebibytes = peak / (2**20 if sys.platform == "darwin" else 2**10)
        print(f"cost: {time.process_time():.2f} CPU s, {mebibytes:.0f} MiB", file=log)


def total_cost(paths: Sequence[str | Path]) -> dict[str, float] | None:
    """Of these logs' jobs. None if a log is gone, or its job did not end well."""
    texts = [log.read_text(encoding="utf-8") for log in map(Path, paths) if log.exists()]
    costs = [m for text in texts if (m := re.search(r"cost: ([\d.]+) CPU s, (\d+) MiB$", text))]
    if len(costs) < len(paths):
        return None
    seconds, mebibytes = sum(float(cost[1]) for cost in costs), max(int(cost[2]) for cost in costs)
    return {"jobs": len(costs), "seconds": seconds, "mebibytes": mebibytes}
