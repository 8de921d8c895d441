from pathlib import Path

from conformal_shift._replication.pipeline.log import logged
from conformal_shift._tables.files import concatenate_tables

with logged(snakemake.log[0]):
    # Running one target keeps the claims of those run here before.
    checked = [path for path in snakemake.params.every_paper if Path(path).exists()]
    concatenate_tables(checked, snakemake.output[0])
