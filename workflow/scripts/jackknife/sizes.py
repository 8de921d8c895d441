from conformal_shift._replication.jackknife.sizes import trial
from conformal_shift._replication.pipeline.shards import run_shard
from conformal_shift.experiment._table import tilted_airfoil

run_shard(snakemake, trial, convert=tilted_airfoil)
