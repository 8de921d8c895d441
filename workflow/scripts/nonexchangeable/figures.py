from conformal_shift._replication.nonexchangeable import figures
from conformal_shift._replication.pipeline.drawing import draw_figures

draw_figures(
    snakemake, nonexchangeable_simulation=figures.simulation, nonexchangeable_elec2=figures.elec2
)
