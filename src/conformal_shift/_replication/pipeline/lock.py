"""One run at a time in a folder. The system drops the lock when its holder dies, however."""

from pathlib import Path

from filelock import BaseFileLock, FileLock, Timeout


def lock_folder() -> BaseFileLock:
    lock = FileLock("logs/run.lock")
    try:
        lock.acquire(blocking=False)
    except Timeout:
        raise SystemExit(f"Another run is at work in {Path.cwd()}. Wait for it to end.") from None
    return lock
