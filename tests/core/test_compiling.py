import os
import shutil
import subprocess
import sys
from pathlib import Path

import conformal_shift

PROGRAM = """
from conformal_shift._core import forest
from conformal_shift.online import _buckets, _experts, _kernels

print(forest.__file__, _buckets._pull(0.0, 1.0, 1.0, True), sep="\\n")
"""


def test_an_install_with_nowhere_to_write_still_compiles(tmp_path):
    package = tmp_path / "conformal_shift"
    caches = shutil.ignore_patterns("__pycache__")
    shutil.copytree(Path(conformal_shift.__file__).parent, package, ignore=caches)
    # A file in a folder's place stops root too, which permissions do not.
    home = tmp_path / "home"
    for blocked in (
        home,
        *(init.with_name("__pycache__") for init in package.rglob("__init__.py")),
    ):
        blocked.touch()
    environment = os.environ | dict.fromkeys(
        ["HOME", "XDG_CACHE_HOME", "NUMBA_CACHE_DIR"], str(home)
    )
    done = subprocess.run(
        [sys.executable, "-c", PROGRAM],
        cwd=tmp_path,
        env=environment,
        capture_output=True,
        text=True,
    )
    assert done.stdout.splitlines() == [str(package / "_core/forest.py"), "0.0"], done.stderr
