from conformal_shift._replication.online.garch import forecast
from conformal_shift._replication.pipeline.shards import run_shard

run_shard(snakemake, forecast)
