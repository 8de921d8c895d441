"""The building blocks of the config's schema. Defaults live in config/config.yaml alone."""

from typing import Annotated, Any

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field


def _not_a_truth_value(value: Any) -> Any:
    if isinstance(value, bool):
        raise ValueError("a number is needed, not true or false")
    return value


Whole = Annotated[int, BeforeValidator(_not_a_truth_value)]
Count = Annotated[Whole, Field(ge=1)]
Level = Annotated[float, Field(gt=0, lt=1)]


class Section(BaseModel):
    """A part of the config. Text from the command line is converted; unknown keys are refused."""

    model_config = ConfigDict(
        extra="forbid", frozen=True, allow_inf_nan=False, use_attribute_docstrings=True
    )


class Trials(Section):
    """A sharded study. Any further fields are passed to its trial function."""

    trials: Annotated[Count, Field(le=1_000_000)]
    """Number of trials, at most a million."""
    shard_size: Count
    """Trials in one job; more than 25,000 counts as that. Results do not depend on it."""

    def arguments(self) -> dict[str, Any]:
        return self.model_dump(mode="json", exclude={"trials", "shard_size"})
