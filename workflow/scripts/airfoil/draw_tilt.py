from conformal_shift._display.style import save, styled
from conformal_shift._replication.airfoil.figures import tilt
from conformal_shift._replication.pipeline import tables
from conformal_shift._replication.pipeline.log import logged

with logged(snakemake), styled():
    rows = tables.read(snakemake.input.rows)
    save(tilt(rows, snakemake.params.response, snakemake.params.transforms), snakemake.output)
