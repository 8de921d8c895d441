"""Files that appear whole or not at all."""

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from shutil import copyfileobj
from uuid import uuid4


@contextmanager
def replacing(path: str | os.PathLike[str]) -> Iterator[Path]:
    """A temporary path, with the same suffix, that becomes `path` if the block succeeds."""
    final = Path(path)
    temporary = final.with_name(f".{uuid4().hex}{final.suffix}")
    try:
        yield temporary
        temporary.replace(final)
    finally:
        temporary.unlink(missing_ok=True)


def concatenate_tables(paths: Sequence[str], destination: str) -> None:
    """CSV files of the same columns, one after another, under one header."""
    with replacing(destination) as temporary, temporary.open("wb") as joined:
        first = b""
        for path in paths:
            with open(path, "rb") as part:
                header = part.readline()
                if not first:
                    joined.write(first := header)
                elif header != first:
                    raise ValueError(f"{path} has other columns than {paths[0]}")
                copyfileobj(part, joined)
