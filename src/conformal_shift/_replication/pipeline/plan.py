"""What a rule file declares: a target's data, studies and figures, and where their files go.

Functions are named as "module:function", so that planning imports none of the heavy code.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from conformal_shift._replication.common.settings import Trials

LARGEST_SHARD = 25_000  # a job keeps an index of its trials in memory


@dataclass(frozen=True)
class Data:
    """A table made by `load(origin)`, a function under `_replication`."""

    name: str
    load: str
    bundled: Sequence[str] = ()  # the files of the package that it reads

    @property
    def table(self) -> str:
        return f"results/data/{self.name}.csv"


@dataclass(frozen=True)
class Study:
    """Trials of `trial(streams, **settings, **inputs)`, a function under `_replication`.

    It returns the trial's rows of a tidy table. With no `trial`, the rule file makes the shards,
    by the rules that `steps` names.
    """

    name: str  # the target's name, or that and "/" and the study's own
    settings: Trials
    trial: str | None = None
    inputs: Mapping[str, str] = field(default_factory=dict)  # tables, by argument
    by: Sequence[str] = ("arm",)  # the summary's groups; none for no summary
    not_run: str | None = None  # the reason, if its data are missing
    steps: Sequence[str] = ()

    @property
    def slug(self) -> str:
        return self.name.replace("/", "_")

    @property
    def rules(self) -> Sequence[str]:
        return self.steps or [f"run_{self.slug}"]

    def log(self, rule: str, span: str = "{span}") -> str:
        return f"logs/{self.name}/{rule}/{span}.log"

    @property
    def trials(self) -> str:
        return f"results/{self.name}/trials.csv"

    @property
    def summary(self) -> str:
        return f"results/{self.name}/summary.csv"

    @property
    def ranges(self) -> list[str]:
        total, size = self.settings.trials, min(self.settings.shard_size, LARGEST_SHARD)
        return [f"{start + 1}-{min(start + size, total)}" for start in range(0, total, size)]

    def shard(self, span: str = "{span}") -> str:
        return f"results/{self.name}/shards/{span}.csv"

    def figure(self, draw: str, caption: str, **arguments: Any) -> "Figure":
        """The figure of this study's trials alone."""
        return Figure(self.slug, draw, {"trials": self.trials}, caption, arguments)


@dataclass(frozen=True)
class Figure:
    """Drawn by `draw(**inputs, **arguments)`, a function under `_plots`."""

    name: str
    draw: str
    inputs: Mapping[str, str]
    caption: str
    arguments: Mapping[str, Any] = field(default_factory=dict)

    @property
    def rule(self) -> str:
        return f"draw_{self.name}"

    @property
    def log(self) -> str:
        return f"logs/figures/{self.name}.log"

    def file(self, suffix: str) -> str:
        return f"figures/{self.name}.{suffix}"


@dataclass(frozen=True)
class Target:
    """One paper. `paper` names its `Paper` object under `_replication`, if it has claims."""

    name: str
    paper: str | None
    studies: Sequence[Study]
    figures: Sequence[Figure]
    data: Sequence[Data] = ()

    @property
    def claims(self) -> str:
        return f"results/{self.name}/claims.csv"

    @property
    def notes(self) -> str:
        return f"results/{self.name}/notes.json"

    @property
    def checking_rule(self) -> str:
        return f"check_{self.name}_claims"

    @property
    def tables_used(self) -> list[str]:
        """Those of `data`, less any that only a study that does not run would read."""
        running = {table for study in self.running for table in study.inputs.values()}
        idle = {table for study in self.studies for table in study.inputs.values()} - running
        return [data.table for data in self.data if data.table not in idle]

    @property
    def running(self) -> list[Study]:
        return [study for study in self.studies if study.not_run is None]

    @property
    def not_run(self) -> dict[str, str]:
        return {study.name: study.not_run for study in self.studies if study.not_run}

    @property
    def drawn(self) -> list[Figure]:
        missing = {study.trials for study in self.studies if study.not_run}
        return [figure for figure in self.figures if missing.isdisjoint(figure.inputs.values())]

    @property
    def outputs(self) -> list[str]:
        # Trials tables are never committed, so asking for them makes a fresh clone run them.
        return [
            *(study.trials for study in self.running),
            *(study.summary for study in self.running if study.by),
            *(figure.file(suffix) for figure in self.drawn for suffix in ("png", "pdf")),
        ]
