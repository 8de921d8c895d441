from pathlib import Path

from conformal_shift._files import concatenate_tables
from conformal_shift._pipeline.log import logged

with logged(snakemake.log[0]):
    # Running one target keeps the claims of those run here before.
    checked = [path for path in snakemake.params.every_paper if Path(path).exists()]
    concatenate_tables(checked, snakemake.output[0])
