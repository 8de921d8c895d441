"""The job that draws a paper's figures. They share a process, since plotting is slow to load."""

from collections.abc import Callable
from typing import Any

from conformal_shift._display.style import save, styled
from conformal_shift._replication.pipeline import tables
from conformal_shift._replication.pipeline.log import logged


def draw_figures(job: Any, **draw: Callable[..., Any]) -> None:
    """`draw` holds each figure's function, by the figure's name."""
    with logged(job), styled():
        for name, (inputs, arguments, files) in job.params.figures.items():
            given = {argument: tables.read(path) for argument, path in inputs.items()}
            save(draw[name](**given, **arguments), files)
