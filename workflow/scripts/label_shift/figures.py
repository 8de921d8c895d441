from conformal_shift._replication.label_shift import figures
from conformal_shift._replication.pipeline.drawing import draw_figures

draw_figures(
    snakemake,
    label_shift_toy=figures.methods,
    label_shift_randomisation=figures.randomisation,
    label_shift_conditional=figures.conditional,
    label_shift_wine=figures.methods,
    label_shift_digits=figures.methods,
)
