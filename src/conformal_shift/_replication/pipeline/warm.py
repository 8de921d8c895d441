"""Jobs that start warm: a library is imported once in a run, and not once in each job.

Most jobs take longer to import than to work. So one server imports what each script imports, and
then forks. A job still has a process of its own, and nothing that it does reaches another job.
"""

import ast
import atexit
import gc
import os
import runpy
import shlex
import shutil
import sys
from contextlib import suppress
from functools import cache
from pathlib import Path
from select import select
from socket import AF_UNIX, socket
from subprocess import PIPE, Popen
from tempfile import mkdtemp

ONE_THREAD = {f"{name}_NUM_THREADS": "1" for name in ("OMP", "OPENBLAS", "MKL", "NUMEXPR")}


def start() -> str:
    """The prefix that hands `python SCRIPT` to a new server, which ends with this process."""
    address = f"{mkdtemp()}/jobs"  # in a folder that no other user can enter
    command = [sys.executable, "-P", "-m", __name__, address]
    atexit.register(Popen(command, stdin=PIPE, env=os.environ | ONE_THREAD).communicate)
    client = Path(__file__).with_name("warm_client.py")
    return shlex.join([sys.executable, "-I", "-S", str(client), address])


def _serve(address: str) -> None:
    server_id = os.getpid()
    with socket(AF_UNIX) as server, suppress(KeyboardInterrupt):
        server.bind(address)
        server.listen()
        while sys.stdin not in select([server, sys.stdin], [], [])[0]:
            with server.accept()[0] as client:
                script = os.fsdecode(client.recv(4096))
                _import_for(script)
                gc.freeze()
                if os.fork() == 0:
                    server.close()
                    _run(script, client)
            _collect_jobs(os.WNOHANG)
    if os.getpid() == server_id:  # Ctrl-C brings a job here too
        shutil.rmtree(Path(address).parent)
        _collect_jobs(0)


def _import_for(script: str) -> None:
    with suppress(Exception):  # the job will meet the same error, and report it
        tree = ast.parse(Path(script).read_bytes())
        tree.body = [line for line in tree.body if isinstance(line, ast.Import | ast.ImportFrom)]
        exec(compile(tree, script, "exec"), {})
    if "numba" in sys.modules:
        _start_numba()


@cache
def _start_numba() -> None:
    """It loads most of itself at its first call, even of code that was compiled before."""
    sys.modules["numba"].njit(lambda: 0)()


def _run(script: str, client: socket) -> None:
    if random := sys.modules.get("numpy.random"):
        random.seed()  # or a user's unseeded method would repeat its draws in every shard
    runpy.run_path(script, run_name="__main__")
    client.sendall(b"done")
    sys.exit()


def _collect_jobs(waiting: int) -> None:
    with suppress(ChildProcessError):
        while os.waitpid(-1, waiting)[0]:
            pass


def _leave() -> None:
    """Python's own exit frees every object, and a fork must copy each page to do so."""
    gc.collect()
    sys.stdout.flush()
    os._exit(0)


if __name__ == "__main__":
    atexit.register(_leave)  # first, so that it runs last
    _serve(sys.argv[1])
