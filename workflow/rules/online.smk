# Gibbs and Candès (2021, 2024) and Bastani et al. (2022): ACI, DtACI and MVP.

from conformal_shift._replication.online.settings import ONCE, OnlineSettings
from conformal_shift._replication.online.stock_files import STOCK_FILES

online_sizes = section("online", OnlineSettings)
online_index_data = Data("index_returns", "online.returns:indices")
online_stock_data = Data("stock_returns", "online.returns:stocks")
online_no_stocks = CONFIG.origin.why_missing(*STOCK_FILES.values())

online_bound = Study("online/bound", online_sizes.bound.once(), "online.bound:trial", by=())

# The GARCH fits are the cost, so they are studies of their own, which every method reads.
online_index_garch = Study(
    "online/index_garch",
    online_sizes.index_garch,
    "online.garch:forecast",
    {"returns": online_index_data.table},
    by=(),
)
online_index = Study(
    "online/index", ONCE, "online.volatility:trial", {"forecasts": online_index_garch.trials}, by=()
)
online_stocks_garch = Study(
    "online/stocks_garch",
    online_sizes.stocks_garch,
    "online.garch:forecast",
    {"returns": online_stock_data.table},
    by=(),
    not_run=online_no_stocks,
)
online_stocks = Study(
    "online/stocks",
    ONCE,
    "online.volatility:trial",
    {"forecasts": online_stocks_garch.trials},
    by=(),
    not_run=online_no_stocks,
)

online_simulation = Study(
    "online/simulation",
    online_sizes.simulation,
    "online.simulation:trial",
    by=("setting", "arm", "start", "rounds"),
)
online_iid = Study("online/iid", online_sizes.iid, "online.regression:iid")
online_groups = Study(
    "online/groups", online_sizes.groups, "online.regression:groups", by=("arm", "group")
)
online_sorted = Study("online/sorted", online_sizes.sorted, "online.sorted_scores:trial")
online_airfoil = Study(
    "online/airfoil",
    online_sizes.airfoil,
    "online.airfoil:trial",
    {"raw": AIRFOIL_DATA.table},
    by=("setting", "model", "arm"),
)

online_volatility_caption = (
    "coverage of squared returns over the 500 days around each day. Independent misses at rate "
    "0.1 stay within the band throughout in 95% of runs."
)

TARGETS.append(
    Target(
        "online",
        paper="online.claims:PAPER",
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
        ],
        figures=[
            online_bound.figure(
                "online.figures_aci:bound",
                "ACI's miss rate so far within its theorem's envelope, and its level, with gamma "
                "0.01. The slides' example starts at level 0, here on falling scores. Algorithm 1 "
                "refits least squares to a drifting stream.",
            ),
            online_index.figure(
                "online.figures_aci:volatility",
                f"Our study, on two stock indices: {online_volatility_caption}",
            ),
            online_stocks.figure(
                "online.figures_aci:volatility",
                f"The four stocks of Gibbs and Candès: {online_volatility_caption}",
            ),
            online_simulation.figure(
                "online.figures_aci:simulation",
                "DtACI's simulation: the distance of a round's true coverage from 0.9, averaged "
                "over trials and 100 rounds; each trial's mean; and the share of infinite sets. "
                "Fixed alpha and ACI are our additions.",
            ),
            Figure(
                "online_mvp",
                "online.figures_mvp:marginal",
                {
                    "iid": online_iid.trials,
                    "rising": online_sorted.trials,
                    "airfoil": online_airfoil.trials,
                },
                "MVP and its rivals over trials. A trivial interval holds every outcome: it is "
                "infinite, or has the threshold 1 on scores within [0, 1].",
            ),
            online_groups.figure(
                "online.figures_mvp:groups",
                "Twenty overlapping groups: medians over trials, with bars between the quartiles. "
                "Group 0 has little noise and group 1 has much.",
            ),
        ],
    )
)
