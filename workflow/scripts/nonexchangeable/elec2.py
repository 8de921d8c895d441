from conformal_shift._replication.nonexchangeable.elec2 import trial
from conformal_shift._replication.pipeline.shards import run_shard

run_shard(snakemake, trial)
