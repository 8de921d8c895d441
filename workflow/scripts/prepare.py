from conformal_shift._pipeline import tables
from conformal_shift._pipeline.log import logged
from conformal_shift._studies.airfoil.prepare import prepare

with logged(snakemake.log[0]):
    data = prepare(tables.read(snakemake.input.raw), **dict(snakemake.params.items()))
    tables.write(data, snakemake.output[0], digits=None)
