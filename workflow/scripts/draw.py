from conformal_shift._display.style import save, styled
from conformal_shift._replication.pipeline import tables
from conformal_shift._replication.pipeline.code import resolve
from conformal_shift._replication.pipeline.log import logged

with logged(snakemake.log[0]), styled():
    draw = resolve(f"_replication.{snakemake.params.draw}")
    inputs = {name: path for name, path in snakemake.input.items() if name != "code"}
    save(draw(**tables.read_all(inputs), **snakemake.params.arguments), snakemake.output)
