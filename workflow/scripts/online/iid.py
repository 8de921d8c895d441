from conformal_shift._replication.online.regression import iid
from conformal_shift._replication.pipeline.shards import run_shard

run_shard(snakemake, iid)
