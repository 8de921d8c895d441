"""The pipeline's own tables, written whole and the same on every run."""

from typing import TYPE_CHECKING

from conformal_shift._tables.files import replacing

if TYPE_CHECKING:
    import pandas as pd


def read(path: str) -> "pd.DataFrame":
    import pandas as pd  # not at the top, so that a study that reads no table never waits for it

    # Labels as categories, and only an empty cell as missing: an arm may be called "None".
    options = {"keep_default_na": False, "na_values": [""]}
    labels = pd.read_csv(path, nrows=1000, **options).select_dtypes(exclude=["number", "bool"])
    return pd.read_csv(path, dtype=dict.fromkeys(labels, "category"), **options)


def write(table: "pd.DataFrame", path: str, digits: int | None = 10) -> None:
    """`digits` significant digits; None keeps every float exact."""
    float_format = None if digits is None else f"%.{digits}g"
    with replacing(path) as temporary:
        table.to_csv(temporary, index=False, float_format=float_format, lineterminator="\n")
