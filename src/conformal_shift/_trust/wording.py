"""Numbers as they appear in sentences."""

import numpy as np

from conformal_shift._core.checks import Floats


def percent(share: float) -> str:
    """Never 0% or 100% unless it is exactly so."""
    if 0 < share < 0.001 or 0.999 < share < 1:
        return "under 0.1%" if share < 0.5 else "over 99.9%"
    return f"{share:.1%}".replace(".0%", "%")


def median(sizes: Floats) -> str:
    middle = float(np.median(sizes))
    return "infinite" if np.isinf(middle) else f"{float(f'{middle:.3g}'):,.12g}"
