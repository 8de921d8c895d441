"""The arms that a user's Python file defines."""

import sys
from collections.abc import Mapping
from pathlib import Path
from runpy import run_path

from conformal_shift.experiment._arms import PAPER_ARMS, Arm


def own_arms(file: str) -> dict[str, Arm]:
    sys.path.append(str(Path(file).parent))  # so that it may import the files beside it
    try:
        arms = run_path(file).get("ARMS")
    except Exception as error:
        raise ValueError(f"{file} failed: {type(error).__name__}: {error}") from error
    if not isinstance(arms, Mapping) or not all(isinstance(arm, Arm) for arm in arms.values()):
        raise ValueError(f"{file} must define ARMS, a dict from names to Arms")
    own = {name: arm for name, arm in arms.items() if arm is not PAPER_ARMS.get(name)}
    if not own:
        raise ValueError(f"ARMS in {file} holds no arm of your own")
    for name in own:
        if name in PAPER_ARMS:
            raise ValueError(f"ARMS in {file} uses {name!r}, the name of one of the paper's arms")
        if not (isinstance(name, str) and name[:1].isalpha() and name.isprintable()):
            raise ValueError(f"an arm's name is one line that starts with a letter, not {name!r}")
    return own
