from conformal_shift._pipeline import tables
from conformal_shift._pipeline.code import resolve
from conformal_shift._pipeline.log import logged
from conformal_shift._studies.common.sources import Origin

with logged(snakemake.log[0]):
    load = resolve(f"_studies.{snakemake.params.load}")
    tables.write(load(Origin(**snakemake.params.origin)), snakemake.output[0], digits=None)
