"""Output files that never replace an input, and that change only once all are written."""

import os
from collections.abc import Callable, Iterable, Mapping
from contextlib import ExitStack
from itertools import combinations
from pathlib import Path

from conformal_shift._tables.files import replacing


def check_outputs(outputs: list[Path], inputs: Iterable[Path]) -> None:
    """Refuse before the work what would fail, or do harm, after it."""
    for output in outputs:
        if output.is_dir():
            raise ValueError(f"{output} is a folder, so it cannot be written as a file")
        if output.exists() and any(map(output.samefile, inputs)):
            raise ValueError(f"{output} is an input and would be overwritten: write elsewhere")
        folder = next(parent for parent in output.absolute().parents if parent.exists())
        if not folder.is_dir() or not os.access(folder, os.W_OK):
            raise ValueError(f"cannot write {output}: {folder} is not a folder that you may change")
    for first, second in combinations(outputs, 2):
        if first.resolve() == second.resolve():
            raise ValueError(f"{first} would be written twice: choose another name")


def write_together(writers: Mapping[Path, Callable[[Path], object]]) -> None:
    """The files take their places in the order given."""
    with ExitStack() as stack:
        for path, write in reversed(list(writers.items())):
            path.parent.mkdir(parents=True, exist_ok=True)
            write(stack.enter_context(replacing(path)))
