"""A sweep's measures against the level, or against the tilt."""

from itertools import cycle

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from conformal_shift._display import style
from conformal_shift._replication.airfoil.figures import looks

AXES = {"alpha": "Miss rate, alpha", "tilt_scale": "Multiple of the tilt"}
MEASURES = {  # the statistic over trials, its unit, and its label
    "coverage": ("mean", 1, "Mean coverage"),
    "median_length": ("median", 1, "Median length"),
    "infinite_share": ("mean", 100, "Infinite intervals (%)"),
}


def against(summary: pd.DataFrame, varied: str, near: float) -> Figure:
    """The other setting is held at the swept value that is nearest to `near`."""
    (held,) = set(AXES) - {varied}
    value = min(summary[held], key=lambda swept: abs(swept - near))
    cells = summary[summary[held] == value].sort_values(varied, kind="stable")
    cells = cells.replace(np.inf, np.nan)
    arms = looks(summary["arm"])
    figure, axes = style.panels(1, 3, 3.0 + 0.2 * (len(arms) // 3))
    for panel, (metric, (statistic, unit, label)) in zip(axes.flat, MEASURES.items(), strict=True):
        for (arm, (name, colour)), marker in zip(arms.items(), cycle("osD^v<>")):
            own = cells[(cells["metric"] == metric) & (cells["arm"] == arm)]
            y, error = unit * own[statistic], 2 * unit * own[f"{statistic}_se"]
            line = {"ls": ":", "mfc": "white", "zorder": 1} if arm.startswith("no_shift") else {}
            panel.errorbar(own[varied], y, error, color=colour, marker=marker, label=name, **line)
        panel.set(xlabel=AXES[varied], ylabel=label)
    nominal = cells.drop_duplicates(varied)
    axes[0, 0].plot(nominal[varied], 1 - nominal["alpha"], "k_--", lw=0.9, label="Nominal")
    axes[0, 0].set_title(f"At {held.replace('_', ' ')} {value:g}")
    return style.legend_above(figure, columns=3)
