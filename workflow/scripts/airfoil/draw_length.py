from conformal_shift._display.style import save, styled
from conformal_shift._replication.airfoil.figures import length
from conformal_shift._replication.pipeline import tables
from conformal_shift._replication.pipeline.log import logged

with logged(snakemake), styled():
    trials = tables.read(snakemake.input.trials)
    save(length(trials, snakemake.params.cut, snakemake.params.authors), snakemake.output)
