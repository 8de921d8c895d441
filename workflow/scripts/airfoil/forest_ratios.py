from conformal_shift._replication.airfoil.stored import trials_of
from conformal_shift._replication.pipeline.log import logged
from conformal_shift._replication.pipeline.shards import write_arrays
from conformal_shift.experiment._forest import forest_weights


def weights(trial, params):
    return {sample: forest_weights(trial, sample, params.trees) for sample in params.samples}


with logged(snakemake):
    results = ((trial.streams, weights(trial, snakemake.params)) for trial in trials_of(snakemake))
    write_arrays(results, snakemake.output[0])
