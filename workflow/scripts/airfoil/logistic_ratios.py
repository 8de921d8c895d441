from conformal_shift._replication.airfoil.stored import trials_of
from conformal_shift._replication.pipeline.log import logged
from conformal_shift._replication.pipeline.shards import write_arrays
from conformal_shift.experiment._logistic import logistic_weights


def weights(trial, params):
    return {sample: logistic_weights(trial, sample) for sample in params.samples}


with logged(snakemake):
    results = ((trial.streams, weights(trial, snakemake.params)) for trial in trials_of(snakemake))
    write_arrays(results, snakemake.output[0])
