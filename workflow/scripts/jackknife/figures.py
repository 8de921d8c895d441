from conformal_shift._replication.jackknife import figures
from conformal_shift._replication.pipeline.drawing import draw_figures

draw_figures(snakemake, jackknife_airfoil=figures.airfoil, jackknife_sizes=figures.sizes)
