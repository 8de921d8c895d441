import logging
from types import SimpleNamespace

from conformal_shift._replication.pipeline import progress


def test_a_long_job_tells_its_time_left(monkeypatch, capfd):
    now = iter(range(0, 10_000, 8))
    monkeypatch.setattr(progress, "time", SimpleNamespace(monotonic=lambda: next(now)))
    assert list(progress.counted(progress.trials_in("11-14"), "forest")) == [11, 12, 13, 14]
    assert capfd.readouterr().err == "forest: 50% done, about 24 s left\n"


def test_a_run_counts_work_and_not_jobs(monkeypatch, capfd):
    now = iter([0, 60])
    monkeypatch.setattr(progress, "time", SimpleNamespace(monotonic=lambda: next(now)))
    monkeypatch.setattr(progress, "START_UP", 0)
    waiting = [
        SimpleNamespace(rule=SimpleNamespace(name=name), wildcards={"span": "1-100"})
        for name in ("slow", "fast")
    ]
    handler = progress.RunProgress(lambda: waiting, {"slow": 3, "fast": 1})
    waiting.pop()
    handler.emit(logging.makeLogRecord({"event": "progress"}))
    assert capfd.readouterr().err == "The run: 25% done, about 3 min left\n"
