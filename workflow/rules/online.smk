# Gibbs and Candès (2021, 2024) and Bastani et al. (2022): ACI, DtACI and MVP.

from conformal_shift._replication.online.settings import ONCE, STOCK_FILES, OnlineSettings

online_sizes = section("online", OnlineSettings)
online_index_data = Data("index_returns", "online/get_indices.py")
online_stock_data = Data("stock_returns", "online/get_stocks.py", [*STOCK_FILES.values()])
online_no_stocks = CONFIG.origin.why_missing(*STOCK_FILES.values())

online_bound = Study("online/bound", online_sizes.bound.once(), "online/bound.py", by=(), pace=5)

# The GARCH fits are the cost, so they are studies of their own, which every method reads.
online_index_garch = Study(
    "online/index_garch",
    online_sizes.index_garch,
    "online/garch.py",
    {"returns": online_index_data.table},
    by=(),
    pace=0.6,
)
online_index = Study(
    "online/index", ONCE, "online/volatility.py", {"forecasts": online_index_garch.trials}, by=()
)
online_stocks_garch = Study(
    "online/stocks_garch",
    online_sizes.stocks_garch,
    "online/garch.py",
    {"returns": online_stock_data.table},
    by=(),
    not_run=online_no_stocks,
    pace=12,
)
online_stocks = Study(
    "online/stocks",
    ONCE,
    "online/volatility.py",
    {"forecasts": online_stocks_garch.trials},
    by=(),
    not_run=online_no_stocks,
)

online_simulation = Study(
    "online/simulation",
    online_sizes.simulation,
    "online/simulation.py",
    by=("setting", "arm", "start", "rounds"),
    pace=0.05,
)
online_iid = Study("online/iid", online_sizes.iid, "online/iid.py", pace=0.1)
online_groups = Study(
    "online/groups", online_sizes.groups, "online/groups.py", by=("arm", "group"), pace=0.5
)
online_sorted = Study("online/sorted", online_sizes.sorted, "online/sorted.py")
online_airfoil = Study(
    "online/airfoil",
    online_sizes.airfoil,
    "online/airfoil.py",
    {"airfoil": AIRFOIL_DATA.table},
    by=("setting", "model", "arm"),
)
online_amd = Study(
    "online/amd",
    online_sizes.amd.once(),
    "online/amd.py",
    {"returns": online_stock_data.table},
    by=(),
    not_run=online_no_stocks,
    pace=130,
)
online_amd_groups = Study(
    "online/amd_groups",
    online_sizes.amd_groups,
    "online/amd_groups.py",
    {"returns": online_stock_data.table},
    by=("score", "arm", "group"),
    not_run=online_no_stocks,
    pace=130,
)

online_volatility_caption = (
    "coverage of squared returns over the 500 days around each day. Independent misses at rate "
    "0.1 stay within the band throughout in 95% of runs."
)

TARGETS.append(
    Target(
        "online",
        data=[online_index_data, online_stock_data, AIRFOIL_DATA],
        studies=[
            online_bound,
            online_index_garch,
            online_index,
            online_stocks_garch,
            online_stocks,
            online_simulation,
            online_iid,
            online_groups,
            online_sorted,
            online_airfoil,
            online_amd,
            online_amd_groups,
        ],
        figures=[
            online_bound.figure(
                "ACI's miss rate so far within its theorem's envelope, and its level, with gamma "
                "0.01. The slides' example starts at level 0, here on falling scores. Algorithm 1 "
                "refits least squares to a drifting stream.",
            ),
            online_index.figure(
                f"Our study, on two stock indices: {online_volatility_caption}",
            ),
            online_stocks.figure(
                f"The four stocks of Gibbs and Candès: {online_volatility_caption}",
            ),
            online_simulation.figure(
                "DtACI's simulation: the distance of a round's true coverage from 0.9, averaged "
                "over trials and 100 rounds; each trial's mean; and the share of infinite sets. "
                "Fixed alpha and ACI are our additions.",
            ),
            Figure(
                "online_mvp",
                {
                    "iid": online_iid.trials,
                    "rising": online_sorted.trials,
                    "airfoil": online_airfoil.trials,
                },
                "MVP and its rivals over trials. A trivial interval holds every outcome: it is "
                "infinite, or has the threshold 1 on scores within [0, 1].",
            ),
            online_groups.figure(
                "Twenty overlapping groups: medians over trials, with bars between the quartiles. "
                "Group 0 has little noise and group 1 has much.",
            ),
            online_amd_groups.figure(
                "AMD's squared returns, with more noise on a day for each j up to 20 that divides "
                "its number: means over trials, with bars from the least to the greatest.",
            ),
        ],
    )
)
