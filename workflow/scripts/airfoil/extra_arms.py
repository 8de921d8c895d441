from conformal_shift._replication.airfoil.own_arms import own_arms
from conformal_shift._replication.airfoil.running import results
from conformal_shift._replication.pipeline.log import logged
from conformal_shift._replication.pipeline.shards import write_rows
from conformal_shift.experiment._run import estimates

with logged(snakemake):
    arms, trees = own_arms(snakemake.input.arms_file), snakemake.params.trees
    rows = results(snakemake, arms, lambda trial, stored: estimates(trial, arms, trees, stored))
    write_rows(rows, snakemake.output[0])
