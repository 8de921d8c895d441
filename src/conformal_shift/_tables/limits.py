"""The largest table that is read. Each limit is checked before the work that it guards."""

MOST_BYTES = 2 * 2**30
MOST_CELLS = 200_000_000
MOST_COLUMNS = 2_000


def check_bytes(size: int) -> None:
    if size > MOST_BYTES:
        raise ValueError(
            f"it holds {size / 2**30:.1f} GiB, over the limit of {MOST_BYTES // 2**30} GiB: "
            "use a sample of its rows"
        )


def check_shape(rows: int, columns: int) -> None:
    if columns > MOST_COLUMNS:
        raise ValueError(f"it has {columns:,} columns, over the limit of {MOST_COLUMNS:,}")
    if rows * columns > MOST_CELLS:
        raise ValueError(
            f"it has {rows * columns:,} cells, over the limit of {MOST_CELLS:,}: "
            "use a sample of its rows"
        )
