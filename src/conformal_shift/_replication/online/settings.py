"""The online studies' part of the config."""

from typing import Annotated

from pydantic import Field

from conformal_shift._replication.common.settings import Count, Section, Trials
from conformal_shift._replication.common.sources import Source

# The four price files of Gibbs and Candès. They carry no licence, so they never ship with us.
COMMIT = "https://raw.githubusercontent.com/isgibbs/DtACI/1288af7929c7d5c741735f4194272e9b3d9ffb39"
CHECKSUMS = {
    "AMD": "395d2bc1b154ae69c64b834f9428cd7d34f533ccf1264f1c0098f3db02ed0cd0",
    "Nividia": "ddb0ffd3de4972ecadd179e1c1672d0a28c434f244b552d7a84e913520bf1e69",
    "Blackberry": "618dd0ded6252b54f0e7fdbf2833213488ee1344a5e4a96423ada85f86d704e9",
    "FannieMae": "13144b3f2ec92299c8a030da176961546a2a87b163805679ad81b9762b9a0e69",
}
STOCK_FILES = {
    name: Source(f"{stem}DailyPrices.csv", f"{COMMIT}/MajorDailyReturns/{stem}DailyPrices.csv", sha)
    for name, (stem, sha) in zip(
        ("AMD", "Nvidia", "BlackBerry", "Fannie Mae"), CHECKSUMS.items(), strict=True
    )
}

# For a study of one fixed path, which has nothing to repeat.
ONCE = Trials(trials=1, shard_size=1)


class Refitted(Trials):
    refit_every: Count
    """Rounds from one fit of the model to the next."""


class OnePath(Section):
    refit_every: Count
    """Rounds from one fit of the model to the next."""

    def once(self) -> Refitted:
        return Refitted(trials=1, shard_size=1, refit_every=self.refit_every)


class IndexFits(Refitted):
    trials: Annotated[Count, Field(ge=3, le=16)]
    """Blocks of 250 trading days to forecast. Local coverage needs 3; the indices have 16."""


class StockFits(Refitted):
    trials: Annotated[Count, Field(ge=3, le=26)]
    """Blocks of 250 trading days to forecast. Local coverage needs 3; the stocks have up to 26."""


class OnlineSettings(Section):
    bound: OnePath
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
    amd: OnePath
    """MVP beside ACI on AMD's returns, which need a download or a mirror."""
    amd_groups: Refitted
    """The same with noise in twenty groups of days. With daily fits a trial takes minutes."""
