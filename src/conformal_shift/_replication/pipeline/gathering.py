"""Shards into a trials table, and papers' claims into one. Nothing here loads NumPy.

A shard ends with a seal, the checksum of its lines, so that one cut short is never gathered.
"""

import csv
import heapq
import json
from collections.abc import Iterator, Mapping, Sequence
from hashlib import sha256
from io import StringIO
from itertools import groupby
from pathlib import Path

from conformal_shift._replication.pipeline.code import checksum
from conformal_shift._replication.pipeline.project import CLAIMS
from conformal_shift._tables.files import replacing

DAMAGED = "was cut short or altered: delete it, and run again"


def seal(content: bytes) -> bytes:
    return f"# sha256 {sha256(content).hexdigest()}\n".encode()


def gather_shards(paths: Sequence[str], destination: str) -> None:
    """Neighbours of one file name hold other arms of the same trials, and are merged by trial."""
    with replacing(destination) as temporary, temporary.open("wb") as table:
        first = b""
        for _, same_trials in groupby(paths, key=lambda path: Path(path).name):
            parts = []
            for path in same_trials:
                lines = _sealed_lines(path)
                if (header := next(lines, b"")) and not first:
                    table.write(first := header)
                if header and header != first:
                    raise ValueError(f"{path} has other columns than {paths[0]}")
                parts.append(lines)
            table.writelines(heapq.merge(*parts, key=lambda line: int(line.partition(b",")[0])))


def _sealed_lines(path: str) -> Iterator[bytes]:
    whole, length = Path(path).read_bytes(), len(seal(b""))
    if whole[-length:] != seal(content := whole[:-length]):
        raise ValueError(f"{path} {DAMAGED}")
    return iter(content.splitlines(keepends=True))


def gather_claims(papers: Mapping[str, str]) -> list[str]:
    """From each paper's claims and notes. Returns those left out, whose trials have changed."""
    present = [claims for claims in papers if Path(claims).exists()]
    current = [claims for claims in present if _still_holds(Path(papers[claims]))]
    rows = [row for claims in current for row in csv.DictReader(StringIO(_text(claims)))]
    columns = list({column: None for row in rows for column in row})
    writer = csv.DictWriter(text := StringIO(), columns, lineterminator="\n")
    writer.writeheader()
    writer.writerows(rows)
    if present and not current:
        Path(CLAIMS).unlink(missing_ok=True)
    elif current and not (Path(CLAIMS).exists() and _text(CLAIMS) == text.getvalue()):
        with replacing(CLAIMS) as temporary:
            temporary.write_text(text.getvalue(), encoding="utf-8")
    return [claims for claims in present if claims not in current]


def _still_holds(notes: Path) -> bool:
    """A trials table that was deleted, to save space, contradicts nothing."""
    judged = json.loads(notes.read_bytes()).get("judged", {}) if notes.exists() else {}
    return all(checksum(Path(t)) == then for t, then in judged.items() if Path(t).exists())


def _text(path: str) -> str:
    return Path(path).read_text(encoding="utf-8")
