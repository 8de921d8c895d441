"""The job that checks a paper's claims, and summarises the studies that `by` names."""

import json
from pathlib import Path
from typing import Any

from conformal_shift._replication.common.claims import Evidence, Paper, check_claims, describe
from conformal_shift._replication.common.summary import summarise
from conformal_shift._replication.pipeline import tables
from conformal_shift._replication.pipeline.code import checksum
from conformal_shift._replication.pipeline.log import logged
from conformal_shift._tables.files import replacing


def check_paper(job: Any, paper: Paper) -> None:
    with logged(job), replacing(job.output.notes) as notes:
        trials = dict(zip(job.params.settings, map(tables.read, job.input), strict=True))
        evidence = Evidence(trials, job.params.settings, job.params.not_run)
        claims = check_claims(paper, evidence).assign(seed=job.params.seed)
        tables.write(claims, job.output.claims, digits=6)
        for (study, by), path in zip(job.params.get("by", {}).items(), job.output[2:], strict=True):
            tables.write(summarise(trials[study], by), path, digits=6)
        judged = {table: checksum(Path(table)) for table in job.input}
        notes.write_text(json.dumps(describe(paper, evidence) | {"judged": judged}, indent=1))
