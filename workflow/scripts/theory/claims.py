from conformal_shift._replication.pipeline.checking import check_paper
from conformal_shift._replication.theory.claims import PAPER

check_paper(snakemake, PAPER)
