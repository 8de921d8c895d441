"""The experiment's part of the config."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Annotated, Literal

from pydantic import Field, ValidationInfo, field_validator

from conformal_shift._replication.common.settings import Count, Level, Trials
from conformal_shift._replication.pipeline.plan import Study
from conformal_shift.experiment._design import PAPER_DESIGN as ARMS


class TiltSettings(Trials):
    alpha: Level
    """The miss rate."""
    response: str
    """The column to predict. All other columns are features."""
    transforms: dict[str, Literal["log", "log1p", "sqrt", "standardise", "none"]]
    """By column, a transform applied before anything else."""
    tilt: Annotated[dict[str, float], Field(min_length=1)]
    """By feature, its coefficient b in the density ratio w(x) = exp(b . x). A config's tilt is
    merged into the default one: give a feature 0 to switch it off."""
    trees: Annotated[Count, Field(le=100_000)]
    """Trees in each forest."""
    arms: Annotated[list[str], Field(min_length=1)]
    """The paper's arms to run."""
    extra_arms: str | None = None
    """A Python file that defines `ARMS`: your own, which run beside those."""
    baseline: str | None = None
    """The arm that differences.csv compares with. If null, `shift_oracle`, or else the first."""
    shared_halving: bool = False
    """All arms share one halving of the training rows, which sharpens their differences."""

    @field_validator("arms")
    @classmethod
    def _known_arms_in_order(cls, arms: list[str]) -> list[str]:
        if unknown := [arm for arm in arms if arm not in ARMS]:
            raise ValueError(f"unknown arm {unknown[0]}; the arms are {', '.join(ARMS)}")
        return [arm for arm in ARMS if arm in arms]

    @field_validator("baseline")
    @classmethod
    def _among_the_arms(cls, baseline: str | None, info: ValidationInfo) -> str | None:
        arms = info.data.get("arms", ARMS)
        if baseline not in (None, *arms) and (baseline in ARMS or not info.data.get("extra_arms")):
            raise ValueError(f"it must be an arm that runs: {', '.join(arms)}")
        return baseline

    def samples_weighted_by(self, weights: str) -> list[str]:
        return [ARMS[arm]["sample"] for arm in self.arms if ARMS[arm].get("weights") == weights]


@dataclass(frozen=True)
class Tilting:
    """One use of airfoil's rules: on airfoil, on a user's table, or at one tilt of a sweep."""

    name: str  # that of its random streams
    settings: TiltSettings
    raw_table: str
    arms_file: str | None
    cells: Sequence[Mapping[str, float]] = ({},)  # a sweep's alpha and tilt_scale, for each level

    @property
    def steps(self) -> dict[str, float]:
        papers = {"split": 0.0, "logistic_ratios": 0.002, "forest_ratios": 0.05, "conformal": 0.006}
        return papers | ({"extra_arms": 0.01} if self.arms_file else {})

    @property
    def study(self) -> Study:
        return Study(self.name, self.settings, steps=self.steps, paired=True)
