from conformal_shift._display.style import save, styled
from conformal_shift._replication.airfoil.figures import coverage, infinite, length, no_shift, tilt
from conformal_shift._replication.pipeline import tables
from conformal_shift._replication.pipeline.log import logged

with logged(snakemake), styled():
    trials, rows = tables.read(snakemake.input.trials), tables.read(snakemake.input.rows)
    params, files = snakemake.params, snakemake.output
    save(coverage(trials, params.alpha, params.authors), files.coverage)
    save(length(trials, params.cut, params.authors), files.length)
    save(no_shift(trials, params.alpha, params.authors), files.no_shift)
    save(infinite(trials), files.infinite)
    save(tilt(rows, params.response, params.transforms), files.tilt)
