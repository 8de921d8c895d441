"""Numba's compiler, for the forest and the online methods."""

from collections.abc import Callable
from typing import Any

from numba import njit


def compiled(**options: Any) -> Callable[[Callable[..., Any]], Any]:
    """`njit`, with the machine code kept on disk if there is anywhere to write it."""

    def decorate(function: Callable[..., Any]) -> Any:
        try:
            return njit(cache=True, **options)(function)
        except RuntimeError:  # a read-only install, and no home: each process compiles anew
            return njit(**options)(function)

    return decorate
