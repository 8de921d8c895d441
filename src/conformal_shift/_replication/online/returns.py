"""Daily returns of opening prices, oldest first."""

from io import BytesIO

import pandas as pd

from conformal_shift._replication.common.sources import Origin
from conformal_shift._replication.online.settings import STOCK_FILES

LATEST = 7501  # the authors keep this many returns of their longer series


def stocks(origin: Origin) -> pd.DataFrame:
    tables = []
    for name, source in STOCK_FILES.items():
        prices = pd.read_csv(BytesIO(origin.fetch(source)), skipinitialspace=True)
        prices.index = pd.to_datetime(prices["Date"], format="%m/%d/%y")
        tables.append(_returns(name, prices["Open"].sort_index()).tail(LATEST))
    return pd.concat(tables)


def indices() -> pd.DataFrame:
    """The two series that come with the arch package."""
    from arch.data import nasdaq, sp500

    series = {"S&P 500": sp500, "NASDAQ": nasdaq}
    return pd.concat(_returns(name, data.load()["Open"]) for name, data in series.items())


def _returns(name: str, opens: pd.Series) -> pd.DataFrame:
    percent = 100 * opens.pct_change().iloc[1:]  # GARCH's optimiser needs numbers near 1
    dates = pd.DatetimeIndex(percent.index).strftime("%Y-%m-%d")
    return pd.DataFrame({"series": name, "date": dates, "percent": percent.to_numpy()})
