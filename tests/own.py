"""Small tables, and the commands run on them."""

import numpy as np
import pandas as pd
from click.testing import CliRunner

from conformal_shift._cli.main import main


def rows(count, shift=0.0, seed=0):
    """The noise grows with x, so a shift in x makes unweighted intervals too short."""
    rng = np.random.default_rng([seed, count])
    x, site = rng.normal(shift, 1, count), rng.choice(["north", "south"], count)
    y = x + 5 * (site == "north") + rng.normal(size=count) * np.exp(x / 2)
    return pd.DataFrame({"x": x, "site": site, "y": y}).round(4)


def command(*arguments):
    return CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)


def error_of(result):
    assert result.exit_code != 0
    (line,) = result.output.splitlines()
    return line


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}
