"""What the figures in users' reports share."""

import warnings
from collections.abc import Callable
from datetime import date
from io import BytesIO
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.dates import AutoDateLocator, ConciseDateFormatter, date2num
from matplotlib.figure import Figure

from conformal_shift._display.style import styled

WIDTH = 4.4  # inches: two abreast on a laptop, one on a phone


def canvas(height: float) -> tuple[Figure, Axes]:
    figure = Figure(figsize=(WIDTH, height), layout="constrained")
    return figure, figure.subplots()


def short(name: str, most: int = 22) -> str:
    name = " ".join(name.split())
    return name if len(name) <= most else f"{name[: most - 1]}…"


def as_percent(axis: Axis) -> None:
    axis.set_major_formatter(lambda share, _: f"{100 * share:.4g}%")


def as_dates(axes: Axes) -> None:
    """For an x axis in days since 1970."""
    axes.set_xlim(*np.clip(axes.get_xlim(), *date2num([date.min, date.max])))  # 9999 is an open end
    axes.xaxis.set_major_locator(locator := AutoDateLocator(minticks=3, maxticks=7))
    axes.xaxis.set_major_formatter(ConciseDateFormatter(locator))


def png(draw: Callable[..., Figure], *arguments: Any) -> bytes:
    with styled(), warnings.catch_warnings():
        # The page repeats the names as text, so a script that the font lacks loses nothing.
        warnings.filterwarnings("ignore", "Glyph|Matplotlib currently does not support")
        draw(*arguments).savefig(image := BytesIO(), dpi=200, metadata={"Software": None})
    return image.getvalue()
