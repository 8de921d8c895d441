from conformal_shift._replication.online.amd import noisy
from conformal_shift._replication.pipeline.shards import run_shard

run_shard(snakemake, noisy)
