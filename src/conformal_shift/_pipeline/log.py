"""A job's log: its warnings, its error if any, and what it cost."""

import resource
import sys
import time
import traceback
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stderr


@contextmanager
def logged(path: str) -> Iterator[None]:
    with open(path, "w", encoding="utf-8") as log, redirect_stderr(log):
        try:
            yield
        except Exception as error:
            traceback.print_exc()
            raise SystemExit(f"Error: {error} ({type(error).__name__}; see {path})") from None
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
        mebibytes = peak / (2**20 if sys.platform == "darwin" else 2**10)
        print(f"cost: {time.process_time():.2f} CPU s, {mebibytes:.0f} MiB", file=log)
