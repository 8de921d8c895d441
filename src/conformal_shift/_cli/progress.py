"""A bar over the steps of a command."""

import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from itertools import count
from pathlib import Path

LONG_JOB = 10 * 2**20  # bytes of input; such a job shows its progress in a log too


@contextmanager
def steps(total: int, inputs: Sequence[Path]) -> Iterator[Callable[[str], None]]:
    """A function to call with each step's name as it starts."""
    from tqdm import tqdm

    shown = sys.stderr.isatty() or sum(path.stat().st_size for path in inputs) > LONG_JOB
    look = "{bar:24} {n}/{total} [{elapsed}] {desc}"
    with tqdm(total=total, bar_format=look, leave=False, disable=not shown) as bar:
        done = count()

        def start(step: str) -> None:
            bar.n = next(done)
            bar.set_description_str(step)

        yield start
