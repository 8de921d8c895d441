from conformal_shift._pipeline import tables
from conformal_shift._pipeline.code import resolve
from conformal_shift._pipeline.log import logged
from conformal_shift._plots.style import save, styled

with logged(snakemake.log[0]), styled():
    draw = resolve(f"_plots.{snakemake.params.draw}")
    inputs = {name: path for name, path in snakemake.input.items() if name != "code"}
    save(draw(**tables.read_all(inputs), **snakemake.params.arguments), snakemake.output)
