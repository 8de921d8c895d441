from sklearn.datasets import load_digits

from conformal_shift._replication.pipeline import tables
from conformal_shift._replication.pipeline.log import logged

with logged(snakemake):
    tables.write(load_digits(as_frame=True).frame, snakemake.output[0], digits=None)
