from conformal_shift._replication.pipeline import tables
from conformal_shift._replication.pipeline.log import logged
from conformal_shift._replication.pipeline.shards import streams_of, write_arrays
from conformal_shift.experiment._table import tilted
from conformal_shift.experiment._trial import draw_split


def split(w, streams):
    drawn = draw_split(w, streams("split"))
    return {role: rows.astype("int32") for role, rows in drawn._asdict().items()}


with logged(snakemake):
    w = tilted(tables.read(snakemake.input.data), snakemake.params.tilt).w
    write_arrays(((s, split(w, s)) for s in streams_of(snakemake)), snakemake.output[0])
