"""The plan as the report needs it: which rule made which file, and where the logs are."""

from collections.abc import Sequence
from typing import Any

from conformal_shift._replication.pipeline.plan import Figure, Study, Target


def outline(target: Target) -> dict[str, Any]:
    return {
        "name": target.name,
        "claims": target.claims,
        "notes": target.notes,
        "studies": [
            {
                "name": study.name,
                "rules": [*study.rules, target.checking_rule],
                "figures": [_describe(f) for f in target.drawn if _home(f, target) is study],
            }
            for study in target.studies
        ],
    }


def _home(figure: Figure, target: Target) -> Study:
    """A figure stands under the last of the studies that it draws on."""
    folders = {path.rpartition("/")[0] for path in figure.inputs.values()}
    sources = [study for study in target.studies if f"results/{study.name}" in folders]
    return (sources or target.studies)[-1]


def _describe(figure: Figure) -> dict[str, str]:
    code = figure.draw.replace(":", ".py, ")
    return {
        "file": figure.file("png"),
        "caption": figure.caption,
        "rule": figure.rule,
        "code": f"_replication/{code}",
    }


def job_logs(targets: Sequence[Target]) -> dict[str, list[str]]:
    """By rule, the logs of this run's trials; then those of its figures."""
    trials = {
        f"{study.name}: {rule}": [study.log(rule, span) for span in study.ranges]
        for target in targets
        for study in target.running
        for rule in study.rules
    }
    return trials | {"figures": [figure.log for target in targets for figure in target.drawn]}
