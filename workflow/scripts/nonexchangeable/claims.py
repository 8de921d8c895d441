from conformal_shift._replication.nonexchangeable.claims import PAPER
from conformal_shift._replication.pipeline.checking import check_paper

check_paper(snakemake, PAPER)
