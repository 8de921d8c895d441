from conformal_shift._replication.online.regression import groups
from conformal_shift._replication.pipeline.shards import run_shard

run_shard(snakemake, groups)
