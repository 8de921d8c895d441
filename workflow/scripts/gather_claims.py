from conformal_shift._replication.pipeline.gathering import gather_claims
from conformal_shift._replication.pipeline.log import logged

with logged(snakemake):
    gather_claims(snakemake.params.papers)
