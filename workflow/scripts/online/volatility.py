from conformal_shift._replication.online.volatility import trial
from conformal_shift._replication.pipeline.shards import run_shard

run_shard(snakemake, trial)
