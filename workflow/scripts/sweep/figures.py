from conformal_shift._replication.airfoil.sweep_figures import against
from conformal_shift._replication.pipeline.drawing import draw_figures

draw_figures(snakemake, sweep_alpha=against, sweep_tilt_scale=against)
