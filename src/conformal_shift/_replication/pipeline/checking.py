"""The job that checks a paper's claims."""

import json
from typing import Any

from conformal_shift._replication.common.claims import Evidence, Paper, check_claims, describe
from conformal_shift._replication.pipeline import tables
from conformal_shift._replication.pipeline.log import logged
from conformal_shift._tables.files import replacing


def check_paper(job: Any, paper: Paper) -> None:
    with logged(job), replacing(job.output.notes) as notes:
        trials = dict(zip(job.params.settings, map(tables.read, job.input), strict=True))
        evidence = Evidence(trials, job.params.settings, job.params.not_run)
        tables.write(check_claims(paper, evidence), job.output.claims, digits=6)
        notes.write_text(json.dumps(describe(paper, evidence), indent=1))
