from conformal_shift._replication.airfoil.stored import trials_of
from conformal_shift._replication.pipeline.log import logged
from conformal_shift._replication.pipeline.shards import read_arrays, write_rows
from conformal_shift.experiment._arms import PAPER_ARMS, run_arms


def results(job):
    arms = {name: PAPER_ARMS[name] for name in job.params.arms}
    logistic, forest = read_arrays(job.input.logistic), read_arrays(job.input.forest)
    for trial in trials_of(job):
        estimated = {"logistic": logistic(trial.streams), "forest": forest(trial.streams)}
        yield trial.streams, run_arms(trial, arms, job.params.alpha, estimated)


with logged(snakemake):
    write_rows(results(snakemake), snakemake.output[0])
