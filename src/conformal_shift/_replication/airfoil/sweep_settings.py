"""The `sweep` section of the config. It is absent by default, so its defaults are here."""

from dataclasses import replace
from typing import Annotated, Any, Literal

from pydantic import Field, field_validator, model_validator

from conformal_shift._replication.airfoil.settings import Tilting
from conformal_shift._replication.common.settings import Level, Trials

DEFAULTS = {
    "trials": 500,
    "shard_size": 500,
    "alpha": [0.05, 0.1, 0.2, 0.3],
    "tilt_scale": [0, 0.5, 1, 1.5, 2],
}
Few = Field(min_length=1, max_length=50)


class SweepSettings(Trials):
    alpha: Annotated[list[Level], Few]
    """The miss rates."""
    tilt_scale: Annotated[list[float], Few]
    """The multiples of the study's tilt."""
    study: Literal["airfoil", "experiment"] | None = None
    """The section that gives the table, tilt and arms; `experiment` if there is one."""

    @model_validator(mode="before")
    @classmethod
    def _with_defaults(cls, values: Any) -> Any:
        return DEFAULTS | (values or {}) if isinstance(values, dict | None) else values

    @field_validator("alpha", "tilt_scale", mode="before")
    @classmethod
    def _one_value_is_a_list(cls, values: Any) -> Any:
        return values if isinstance(values, list) else [values]

    @field_validator("alpha", "tilt_scale")
    @classmethod
    def _each_once_in_order(cls, values: list[float]) -> list[float]:
        return sorted(set(values))

    def at(self, scale: float, base: Tilting) -> Tilting:
        """The streams stay the base's, so every cell has its train and test rows."""
        tilt = {feature: scale * b for feature, b in base.settings.tilt.items()}
        cells = [{"alpha": alpha, "tilt_scale": scale} for alpha in self.alpha]
        return replace(base, settings=base.settings.model_copy(update={"tilt": tilt}), cells=cells)
