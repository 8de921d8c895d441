from conformal_shift._replication.pipeline.shards import run_shard
from conformal_shift._replication.theory.clusters import trial

run_shard(snakemake, trial)
