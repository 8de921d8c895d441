from conformal_shift._replication.airfoil.running import results
from conformal_shift._replication.pipeline.log import logged
from conformal_shift._replication.pipeline.shards import write_rows
from conformal_shift.experiment._arms import PAPER_ARMS

with logged(snakemake):
    arms = {name: PAPER_ARMS[name] for name in snakemake.params.arms}
    write_rows(results(snakemake, arms), snakemake.output[0])
