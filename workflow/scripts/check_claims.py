import json

from conformal_shift._replication.common.claims import Evidence, check_claims, describe
from conformal_shift._replication.pipeline import tables
from conformal_shift._replication.pipeline.code import resolve
from conformal_shift._replication.pipeline.log import logged
from conformal_shift._tables.files import replacing

with logged(snakemake.log[0]):
    params = snakemake.params
    paper = resolve(f"_replication.{params.paper}")
    trials = tables.read_all(dict(zip(params.settings, snakemake.input.trials, strict=True)))
    evidence = Evidence(trials, params.settings, params.not_run)
    tables.write(check_claims(paper, evidence), snakemake.output.claims, digits=6)
    with replacing(snakemake.output.notes) as notes:
        notes.write_text(json.dumps(describe(paper, evidence), indent=1))
