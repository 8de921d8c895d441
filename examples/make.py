"""Write the manual's example files. All are simulated."""

from pathlib import Path

import numpy as np
import pandas as pd

HERE = Path(__file__).parent

rng = np.random.default_rng(0)
for name, rows, typical_area in [("old", 1000, 80), ("new", 300, 100), ("new_labelled", 100, 100)]:
    area = rng.lognormal(np.log(typical_area), 0.3, rows)
    price = 3 * area * rng.normal(1, 0.1, rows)
    homes = {"id": range(rows), "area": area, "town": rng.choice(["Ayr", "Ely"], rows)}
    pd.DataFrame(homes | {"price": price}).round(1).to_csv(HERE / f"{name}.csv", index=False)

rng = np.random.default_rng(0)
days = pd.DataFrame({"day": pd.date_range("2024-01-01", periods=400), "forecast": 100})
days["sales"] = rng.normal(100, np.linspace(5, 15, 400)).round()
days.loc[399, "sales"] = np.nan  # not yet known
days.to_csv(HERE / "sales.csv", index=False)

# Nixtla's long format: each shop's sales are forecast from the latest, one and seven days ahead.
rng, days, parts = np.random.default_rng(0), pd.date_range("2024-01-01", periods=207), []
for shop, size, opens in [("Ayr", 20, 0), ("Ely", 150, 0), ("Rye", 2000, 0), ("Wem", 400, 150)]:
    sales = (size * np.exp(rng.normal(0, 0.04, 207).cumsum() + rng.normal(0, 0.04, 207))).round()
    known, cutoff = np.where(np.arange(207) < 200, sales, np.nan), np.arange(opens, 200)
    for lead in (1, 7):
        times = {"unique_id": shop, "ds": days[cutoff + lead], "cutoff": days[cutoff]}
        parts.append(pd.DataFrame(times | {"naive": sales[cutoff], "y": known[cutoff + lead]}))
pd.concat(parts).to_csv(HERE / "shops.csv", index=False, float_format="%g")
