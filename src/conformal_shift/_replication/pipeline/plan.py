"""What a rule file declares: a target's data, studies and figures, and where their files go.

Each names its script under workflow/scripts/, so that planning imports none of the heavy code.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import product
from typing import Any

from conformal_shift._replication.common.settings import Trials
from conformal_shift._replication.common.sources import Source

LARGEST_SHARD = 25_000  # a job keeps an index of its trials in memory


@dataclass(frozen=True)
class Data:
    name: str
    script: str
    sources: Sequence[Source] = ()  # the files that it downloads, or reads from a mirror

    @property
    def table(self) -> str:
        return f"results/data/{self.name}.csv"


@dataclass(frozen=True)
class Study:
    """Trials in shards, made by its script or else by the rules that `steps` names."""

    name: str  # the target's name, or that and "/" and the study's own
    settings: Trials
    script: str | None = None
    inputs: Mapping[str, str] = field(default_factory=dict)  # tables, by argument
    by: Sequence[str] = ("arm",)  # the summary's groups; none for no summary
    not_run: str | None = None  # the reason, if its data are missing
    pace: float = 0.005  # roughly, the seconds of a trial; only for telling the time left
    steps: Mapping[str, float] = field(default_factory=dict)  # each rule's pace
    parts: Sequence[str] = ()  # if the steps run several times, the subfolder of each
    paired: bool = False  # whether it has a table of differences between arms

    @property
    def slug(self) -> str:
        return self.name.replace("/", "_")

    @property
    def rule(self) -> str:
        return f"run_{self.slug}"

    @property
    def rules(self) -> Mapping[str, float]:
        return self.steps or {self.rule: self.pace}

    def log(self, rule: str) -> str:
        return f"logs/{self.name}/{rule}/{{span}}.log"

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

    @property
    def differences(self) -> str:
        return f"results/{self.name}/differences.csv"

    def shard(self) -> str:
        return f"results/{self.name}/shards/{{span}}.csv"

    @property
    def shards(self) -> list[str]:
        """Those of the same trials stand together."""
        kinds = ["shards", "extra_shards"] if "extra_arms" in self.steps else ["shards"]
        places = product(self.ranges, self._folders, kinds)
        return [f"results/{folder}/{kind}/{span}.csv" for span, folder, kind in places]

    def logs(self, rule: str) -> list[str]:
        return [f"logs/{at}/{rule}/{span}.log" for at in self._folders for span in self.ranges]

    @property
    def _folders(self) -> list[str]:
        return [f"{self.name}/{part}" for part in self.parts] or [self.name]

    def figure(self, caption: str, **arguments: Any) -> "Figure":
        """The figure of this study's trials alone."""
        return Figure(self.slug, {"trials": self.trials}, caption, arguments)


@dataclass(frozen=True)
class Figure:
    """Its function is called with the tables of `inputs`, and `arguments`."""

    name: str
    inputs: Mapping[str, str]
    caption: str
    arguments: Mapping[str, Any] = field(default_factory=dict)

    @property
    def rule(self) -> str:
        return f"draw_{self.name}"

    @property
    def files(self) -> list[str]:
        return [f"figures/{self.name}.png", f"figures/{self.name}.pdf"]


@dataclass(frozen=True)
class Target:
    """One paper. Its folder of scripts holds figures.py and, if it has claims, claims.py."""

    name: str
    studies: Sequence[Study]
    figures: Sequence[Figure]
    data: Sequence[Data] = ()
    has_claims: bool = True
    title: str = ""  # for the report, if there is no paper to give one
    terms: Mapping[str, str] = field(default_factory=dict)  # likewise
    default: bool = True  # whether a run with no target makes it
    borrows: Sequence[str] = ()  # other targets whose settings it uses

    @property
    def claims(self) -> str:
        return f"results/{self.name}/claims.csv"

    @property
    def notes(self) -> str:
        return f"results/{self.name}/notes.json"

    @property
    def report(self) -> str:
        """Made when the target is named. A run of all has one report for all."""
        return f"results/{self.name}/report.html"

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
            *(study.differences for study in self.running if study.paired),
            *(file for figure in self.drawn for file in figure.files),
        ]

    def outline(self) -> dict[str, Any]:
        """For the report. A figure stands under the last of the studies that it draws on."""
        shown: dict[str, list[Any]] = {study.name: [] for study in self.studies}
        for figure in self.drawn:
            sources = [s for s in self.studies if s.trials in figure.inputs.values()]
            about = {"file": figure.files[0], "caption": figure.caption}
            shown[(sources or self.studies)[-1].name].append(about)
        studies = [
            {
                "name": study.name,
                "rules": [*study.rules, f"check_{self.name}_claims"],
                "figures": shown[study.name],
                "arm_tables": [study.summary, study.differences] if study.paired else [],
            }
            for study in self.studies
        ]
        if self.has_claims:
            return {
                "name": self.name,
                "studies": studies,
                "claims": self.claims,
                "notes": self.notes,
            }
        return {"name": self.name, "studies": studies, "title": self.title, "terms": {**self.terms}}
