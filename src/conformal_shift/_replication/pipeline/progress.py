"""How far a run is, and the time left: of the whole, and of each long job."""

import sys
import time
from collections.abc import Callable, Iterable, Iterator, Mapping
from logging import Handler, LogRecord
from typing import Any

INTERVAL = 20.0  # seconds between two lines
START_UP = 0.4  # of any job, in the seconds of a study's `pace`


class Clock:
    def __init__(self, name: str) -> None:
        self.name = name
        self.started = self.spoken = time.monotonic()

    def tell(self, done: float) -> None:
        """`done` is a share of the work."""
        if (now := time.monotonic()) - self.spoken < INTERVAL or not 0 < done < 1:
            return
        self.spoken, left = now, (now - self.started) * (1 - done) / done
        words = f"{left / 60:.0f} min" if left > 90 else f"{left:.0f} s"
        # A job's sys.stderr is its log.
        print(f"{self.name}: {int(100 * done)}% done, about {words} left", file=sys.__stderr__)


def trials_in(span: str) -> range:
    first, last = map(int, span.split("-"))
    return range(first, last + 1)


def counted(trials: range, name: str) -> Iterator[int]:
    clock = Clock(name)
    for done, number in enumerate(trials):
        clock.tell(done / len(trials))
        yield number


class RunProgress(Handler):
    """Listens to Snakemake's log. Its own count of steps takes a forest's job for a figure's."""

    def __init__(self, waiting: Callable[[], Iterable[Any]], paces: Mapping[str, float]) -> None:
        super().__init__()
        self.waiting, self.paces, self.clock = waiting, paces, Clock("The run")
        self.whole = self._left()

    def emit(self, record: LogRecord) -> None:
        if getattr(record, "event", None) == "progress":
            self.clock.tell(1 - self._left() / self.whole)

    def _left(self) -> float:
        spans = ((job.rule.name, job.wildcards.get("span", "1-0")) for job in self.waiting())
        return sum(START_UP + len(trials_in(s)) * self.paces.get(rule, 0) for rule, s in spans)
