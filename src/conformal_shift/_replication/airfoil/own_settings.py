"""The `experiment` section of the config. It is absent by default, so its defaults are here."""

from typing import Annotated, Any, Literal

from pydantic import Field, model_validator

from conformal_shift._replication.airfoil.settings import TiltSettings
from conformal_shift._replication.common.settings import Count
from conformal_shift.experiment._design import PAPER_DESIGN

EXAMPLE = "sklearn:diabetes"
DEFAULTS = {
    "trials": 500,
    "shard_size": 250,
    "alpha": 0.1,
    "transforms": {},
    "trees": 500,
    "arms": list(PAPER_DESIGN),
}


class ExperimentSettings(TiltSettings):
    table: str
    """A CSV, TSV, Excel or Parquet file; or sklearn:diabetes, which scikit-learn bundles."""
    exclude: list[str] = Field([])
    """Columns that are not features."""
    separator: str | None = None
    """A character, tab or space; detected if absent."""
    decimal: Literal[".", ","] | None = None
    """The decimal mark; detected if absent."""
    encoding: str | None = None
    """Of a text file; detected if absent."""
    header_row: Annotated[Count, Field(le=10_000)] | None = None
    """The row of column names, from 1; detected if absent."""
    sheet: str | None = None
    """Of a workbook; the first with a table if absent."""

    @model_validator(mode="before")
    @classmethod
    def _with_defaults(cls, values: Any) -> Any:
        return DEFAULTS | values if isinstance(values, dict) else values

    def reading(self) -> dict[str, Any]:
        """The arguments of `experiment_table`."""
        return {
            "named": sorted({self.response, *self.transforms, *self.tilt}),
            "exclude": self.exclude,
            "alpha": self.alpha,
            "layout": self.model_dump(
                include={"separator", "decimal", "encoding", "header_row", "sheet"}
            ),
        }
