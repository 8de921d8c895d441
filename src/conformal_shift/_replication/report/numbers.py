"""Numbers as a reader wants them: no more digits than their error supports."""

from math import floor, isfinite, isnan, log10


def with_error(value: float, standard_error: float) -> str:
    """Both to the error's second digit.

    >>> with_error(0.902063, 0.000266), with_error(20.9434, 0.12), with_error(0.5, 0)
    ('0.90206 ± 0.00027', '20.94 ± 0.12', '0.5')
    """
    if not (isfinite(value) and 0 < standard_error < float("inf")):
        return plain(value)
    places = max(0, 1 - floor(log10(standard_error)))
    return plain(value) if places > 7 else f"{value:z.{places}f} ± {standard_error:.{places}f}"


def plain(value: float, digits: int = 5) -> str:
    """
    >>> plain(0.8463333), plain(float("inf")), plain(float("nan"))
    ('0.84633', '∞', '')
    """
    return "" if isnan(value) else f"{value:z.{digits}g}".replace("inf", "∞")
