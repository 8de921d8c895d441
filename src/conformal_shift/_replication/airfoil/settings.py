"""The experiment's part of the config."""

from typing import Annotated, Literal

from pydantic import Field, field_validator

from conformal_shift._replication.common.settings import Count, Level, Trials
from conformal_shift.experiment._design import PAPER_DESIGN as ARMS


class TiltSettings(Trials):
    alpha: Level
    """The miss rate."""
    response: str
    """The column to predict. All other columns are features."""
    transforms: dict[str, Literal["log", "log1p", "sqrt", "standardise", "none"]]
    """By column, a transform applied before anything else."""
    tilt: Annotated[dict[str, float], Field(min_length=1)]
    """By feature, its coefficient b in the density ratio w(x) = exp(b . x)."""
    trees: Annotated[Count, Field(le=100_000)]
    """Trees in each forest."""
    arms: Annotated[list[str], Field(min_length=1)]
    """The arms to run."""

    @field_validator("arms")
    @classmethod
    def _known_arms_in_order(cls, arms: list[str]) -> list[str]:
        if unknown := [arm for arm in arms if arm not in ARMS]:
            raise ValueError(f"unknown arm {unknown[0]}; the arms are {', '.join(ARMS)}")
        return [arm for arm in ARMS if arm in arms]

    def samples_weighted_by(self, weights: str) -> list[str]:
        return [ARMS[arm]["sample"] for arm in self.arms if ARMS[arm].get("weights") == weights]
