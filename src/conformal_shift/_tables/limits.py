"""The largest table that is read. Each limit is checked before the work that it guards."""

MOST_BYTES = 2 * 2**30
MOST_CELLS = 200_000_000
MOST_COLUMNS = 2_000
ADVICE = "use a sample of its rows"


def check_bytes(size: int, what: str = "unpacked, it") -> None:
    if size > MOST_BYTES:
        raise ValueError(f"{what} is over the limit of {MOST_BYTES // 2**30} GiB: {ADVICE}")


def check_shape(rows: int, columns: int) -> None:
    if columns > MOST_COLUMNS:
        raise ValueError(f"it has {columns:,} columns, over the limit of {MOST_COLUMNS:,}")
    if (cells := rows * columns) > MOST_CELLS:
        raise ValueError(f"it has {cells:,} cells, over the limit of {MOST_CELLS:,}: {ADVICE}")
