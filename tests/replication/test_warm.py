import os
import shlex
import subprocess
import sys

import pytest

from conformal_shift._replication.pipeline import warm

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="only there are jobs forked")
PARENT = "import os; open('parent', 'w').write(str(os.getppid()))\n"
ENDINGS = [
    "1 / 0",
    "import absent",
    "raise SystemExit('no')",
    "raise KeyboardInterrupt",
    "os.kill(os.getpid(), 9)",
]


@pytest.fixture
def run(tmp_path, monkeypatch):
    """Runs a script as Snakemake would, and gives its status and whether it was forked."""
    monkeypatch.chdir(tmp_path)
    endings = []
    monkeypatch.setattr(warm.atexit, "register", endings.append)
    prefix = shlex.split(warm.start())
    while not os.path.exists(prefix[-1]):
        pass

    def run(source, threads=1):
        (tmp_path / "script.py").write_text(PARENT + source)
        environment = os.environ | {"OMP_NUM_THREADS": str(threads)}
        status = subprocess.run([*prefix, sys.executable, "script.py"], env=environment).returncode
        return status, (tmp_path / "parent").read_text() != str(os.getpid())

    yield run
    endings[0]()
    assert not os.path.exists(os.path.dirname(prefix[-1]))


@pytest.mark.parametrize("source", ENDINGS)
def test_a_job_that_fails_says_so_and_harms_no_other(run, source):
    assert run(source) == (1, True)
    assert run("pass") == (0, True)


def test_jobs_share_no_changes_and_no_random_draws(run, tmp_path):
    source = """
import numpy.random
assert not hasattr(numpy, "touched")
numpy.touched = True
print(numpy.random.rand(), file=open("draws", "a"), flush=True)
"""
    assert [run(source), run(source)] == [(0, True)] * 2
    assert len(set((tmp_path / "draws").read_text().split())) == 2


def test_a_job_with_more_threads_starts_its_own_python(run):
    assert run("assert os.environ['OMP_NUM_THREADS'] == '2'", threads=2) == (0, False)
