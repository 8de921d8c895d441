from conformal_shift._replication.pipeline.gathering import gather_shards
from conformal_shift._replication.pipeline.log import logged

with logged(snakemake):
    gather_shards(snakemake.input.shards, snakemake.output[0])
