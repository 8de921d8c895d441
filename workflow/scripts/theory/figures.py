from conformal_shift._replication.pipeline.drawing import draw_figures
from conformal_shift._replication.theory import figures

draw_figures(
    snakemake,
    theory_lemma=figures.lemma,
    theory_full=figures.full,
    theory_clusters=figures.clusters,
    theory_tilt=figures.tilt,
    theory_better=figures.better,
)
