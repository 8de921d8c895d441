"""The one style of every figure, in the colour-blind-safe palette of Okabe and Ito."""

from collections.abc import Iterable
from contextlib import AbstractContextManager
from typing import Any

import matplotlib as mpl
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.rcsetup import cycler

from conformal_shift._tables.files import replacing

BLUE, VERMILION, GREEN, PURPLE = "#0072B2", "#D55E00", "#009E73", "#CC79A7"
ORANGE, SKY, GREY, BLACK = "#E69F00", "#56B4E9", "#777777", "#000000"
PALE_BLUE = "#B2D5E8"
COLOURS = [BLUE, VERMILION, GREEN, PURPLE, ORANGE, SKY, GREY, BLACK]
WIDTH = 7.0  # inches: a journal's two columns

STYLE: Any = {
    "axes.prop_cycle": cycler(color=COLOURS),
    "axes.spines.right": False,
    "axes.spines.top": False,
    "axes.titlelocation": "left",
    "axes.titlesize": 9.5,
    "figure.constrained_layout.hspace": 0.04,
    "figure.constrained_layout.wspace": 0.04,
    "font.size": 9,
    "legend.fontsize": 8.5,
    "legend.frameon": False,
    "lines.linewidth": 1.3,
    "lines.markersize": 4,
    "pdf.fonttype": 42,
    "savefig.dpi": 150,
    "text.parse_math": False,  # a user's column name may hold dollar signs
}


def styled() -> AbstractContextManager[None]:
    """On top of matplotlib's defaults, so that a user's matplotlibrc changes nothing."""
    return mpl.rc_context({**mpl.rcParamsDefault, **STYLE})


def panels(rows: int, columns: int, height: float, **sharing: Any) -> tuple[Figure, Any]:
    """A figure, and its axes as an array of shape (rows, columns)."""
    figure = Figure(figsize=(WIDTH, height), layout="constrained")
    return figure, figure.subplots(rows, columns, squeeze=False, **sharing)


def reference_line(axes: Axes, label: str, x: float | None = None, y: float | None = None) -> None:
    """The dashed line of a nominal level."""
    look: dict[str, Any] = {"color": BLACK, "linestyle": (0, (4, 3)), "linewidth": 0.9}
    if x is not None:
        axes.axvline(x, label=label, **look)
    if y is not None:
        axes.axhline(y, label=label, **look)


def legend_above(figure: Figure, columns: int = 4) -> Figure:
    """One legend in place of the panels' own, each label once."""
    entries: dict[str, Any] = {}
    for axes in figure.axes:
        handles, labels = axes.get_legend_handles_labels()
        entries.update(zip(labels, handles, strict=True))
        axes.legend_ = None
    if entries:
        figure.legend([*entries.values()], [*entries], loc="outside upper center", ncols=columns)
    return figure


def save(figure: Figure, paths: Iterable[str]) -> None:
    for path in paths:
        undated = {"CreationDate": None} if path.endswith(".pdf") else {"Software": None}
        with replacing(path) as temporary:
            figure.savefig(temporary, metadata=undated)
        figure.set_layout_engine(None)  # the first format's layout serves the others
