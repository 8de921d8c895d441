"""The online studies' part of the config."""

from typing import Annotated

from pydantic import Field

from conformal_shift._replication.common.settings import Count, Section, Trials

# For a study of one fixed path, which has nothing to repeat.
ONCE = Trials(trials=1, shard_size=1)


class Refitted(Trials):
    refit_every: Count
    """Rounds from one fit of the model to the next."""


class BoundSettings(Section):
    refit_every: Count
    """Rounds from one split and fit to the next, on the drifting stream."""

    def once(self) -> Refitted:
        return Refitted(trials=1, shard_size=1, refit_every=self.refit_every)


class IndexFits(Refitted):
    trials: Annotated[Count, Field(ge=3, le=16)]
    """Blocks of 250 trading days to forecast. Local coverage needs 3; the indices have 16."""


class StockFits(Refitted):
    trials: Annotated[Count, Field(ge=3, le=26)]
    """Blocks of 250 trading days to forecast. Local coverage needs 3; the stocks have up to 26."""


class OnlineSettings(Section):
    bound: BoundSettings
    """ACI's theorem on hostile streams, and Algorithm 1 on a drifting one."""
    index_garch: IndexFits
    """GARCH forecasts for the S&P 500 and the NASDAQ."""
    stocks_garch: StockFits
    """GARCH forecasts for the papers' four stocks, which need a download or a mirror."""
    simulation: Trials
    """DtACI's stationary, smooth and jump shifts."""
    iid: Refitted
    """MVP beside split conformal on i.i.d. regression."""
    groups: Refitted
    """MVP beside split conformal on twenty overlapping groups."""
    sorted: Trials
    """MVP and ACI on rising scores."""
    airfoil: Trials
    """MVP beside weighted conformal on the airfoil data."""
