from conformal_shift._replication.nonexchangeable.simulation import trial
from conformal_shift._replication.pipeline.shards import run_shard

run_shard(snakemake, trial)
