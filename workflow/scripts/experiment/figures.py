from conformal_shift._replication.airfoil import figures
from conformal_shift._replication.pipeline.drawing import draw_figures

draw_figures(
    snakemake,
    experiment_coverage=figures.coverage,
    experiment_length=figures.length,
    experiment_no_shift=figures.no_shift,
    experiment_tilt=figures.tilt,
    experiment_infinite=figures.infinite,
)
