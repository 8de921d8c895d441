"""Which workflow profile a command means.

Snakemake looks in the current folder first, and runs with no profile if it finds none.
"""

from argparse import ArgumentParser
from collections.abc import Sequence
from pathlib import Path

FLAG = "--workflow-profile"


def _typed(arguments: Sequence[str]) -> str | None:
    parser = ArgumentParser(add_help=False)
    parser.add_argument(FLAG, nargs="?")
    return parser.parse_known_args(arguments)[0].workflow_profile


def _ours(root: str | Path) -> dict[str, Path]:
    return {file.parent.name: file.parent for file in sorted(Path(root).glob("profiles/*/*.yaml"))}


def pinned_profile(arguments: Sequence[str], root: Path) -> tuple[str, ...]:
    """Arguments to add, so that the name of one of our profiles means ours in any folder."""
    profile = _ours(root).get(_typed(arguments) or "default")
    return (FLAG, str(profile)) if profile else ()


def refuse_missing_profile(arguments: Sequence[str], typed_in: str, root: str) -> None:
    if (name := _typed(arguments)) in (None, "none"):
        return
    places = (Path(typed_in), Path(typed_in, "profiles"), Path(root, "profiles"))
    if not any((place / str(name)).exists() for place in places):
        raise SystemExit(f"Error: there is no profile {name}; ours are {', '.join(_ours(root))}")
