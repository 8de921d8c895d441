from typing import Annotated

from pydantic import Field

from conformal_shift._replication.common.settings import Count, Level, Section, Trials


class GaussianSettings(Trials):
    rows: Annotated[Count, Field(le=1_000_000)]
    """Calibration rows, and as many unlabelled target rows."""
    epsilon: Level
    """The miss rate to stay under."""
    delta: Level
    """The chance of failing to."""


class PacSettings(Section):
    gaussians: GaussianSettings
    """Two Gaussians at the paper's sizes."""
    delta: GaussianSettings
    """A smaller setting, in which delta itself can be checked."""
    airfoil: Trials
    """Our study of PAC intervals on the airfoil shift."""
