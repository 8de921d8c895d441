from conformal_shift._replication.pac import figures
from conformal_shift._replication.pipeline.drawing import draw_figures

draw_figures(
    snakemake,
    pac_gaussians=figures.gaussians,
    pac_delta=figures.gaussians,
    pac_airfoil=figures.airfoil,
)
