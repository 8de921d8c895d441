"""Options that the commands on users' tables share."""

from collections.abc import Callable
from math import isnan
from pathlib import Path
from typing import Any

import click

INPUT = click.Path(exists=True, dir_okay=False, path_type=Path)
LAYOUT = ("separator", "decimal", "encoding", "header_row", "sheet")


class Level(click.FloatRange):
    def __init__(self) -> None:
        super().__init__(0, 1, min_open=True, max_open=True)

    def convert(self, value: Any, param: Any, ctx: Any) -> Any:
        if isnan(level := super().convert(value, param, ctx)):
            self.fail("nan is not a number between 0 and 1.", param, ctx)
        return level


class Levels(click.ParamType):
    name = "levels"

    def convert(self, value: Any, param: Any, ctx: Any) -> list[float]:
        parts = value.split(",") if isinstance(value, str) else value
        return list(dict.fromkeys(Level().convert(part, param, ctx) for part in parts))


out = click.option(
    "--out",
    required=True,
    type=click.Path(file_okay=False, path_type=Path),
    help="The folder to write to.",
)
alpha = click.option("--alpha", default=0.1, type=Level(), help="The miss rate.")
levels = click.option(
    "--alpha", default="0.1", type=Levels(), help="The miss rate, or several: 0.2,0.1,0.05."
)
at_least = click.option("--at-least", type=float, help="No end is below this; -inf for no limit.")
at_most = click.option("--at-most", type=float, help="No end is above this.")
seed = click.option(
    "--seed", default=0, type=click.IntRange(0, 2**32 - 1), help="Fixes every random draw."
)


def column(flag: str, text: str, **settings: Any) -> Any:
    return click.option(flag, metavar="COLUMN", help=text, **settings)


def choice(flag: str, choices: str, text: str) -> Any:
    """The first of the choices is the default."""
    names = choices.split()
    return click.option(flag, type=click.Choice(names), default=names[0], help=text)


def layout(command: Callable[..., None]) -> Callable[..., None]:
    """How to read a file. A command with two files takes each option once, or once for each."""
    options: dict[str, dict[str, Any]] = {
        "--separator": {"metavar": "CHAR", "help": "Or tab, or space.  [default: detected]"},
        "--decimal": {"type": click.Choice([".", ","]), "help": "[default: detected]"},
        "--encoding": {"metavar": "NAME", "help": "Such as cp1250.  [default: detected]"},
        "--header-row": {
            "type": click.IntRange(1, 10_000),
            "metavar": "N",
            "help": "The row of column names, from 1.  [default: detected]",
        },
        "--sheet": {"metavar": "NAME", "help": "Of a workbook.  [default: the first with a table]"},
    }
    for flag, settings in reversed(options.items()):
        command = click.option(flag, multiple=True, **settings)(command)
    return command


def pop_layouts(given: dict[str, Any], files: int) -> list[dict[str, Any]]:
    """Each file's layout options, taken out of `given`."""
    values = {name: given.pop(name) for name in LAYOUT}
    for name, typed in values.items():
        if len(typed) > files:
            raise click.UsageError(f"--{name.replace('_', '-')} is given more often than files")
    return [
        {name: typed[min(file, len(typed) - 1)] for name, typed in values.items() if typed}
        for file in range(files)
    ]
