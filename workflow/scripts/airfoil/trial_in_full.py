from conformal_shift._replication.airfoil.in_full import in_full
from conformal_shift._replication.airfoil.own_arms import own_arms
from conformal_shift._replication.pipeline import tables
from conformal_shift._replication.pipeline.log import logged
from conformal_shift.experiment._arms import PAPER_ARMS, on_one_halving
from conformal_shift.experiment._run import estimates
from conformal_shift.experiment._streams import Streams
from conformal_shift.experiment._table import tilted
from conformal_shift.experiment._trial import Trial, draw_split

with logged(snakemake):
    params = snakemake.params
    arms = {name: PAPER_ARMS[name] for name in params.arms}
    arms |= own_arms(snakemake.input.arms_file) if snakemake.input.arms_file else {}
    arms = on_one_halving(arms) if params.shared_halving else arms
    table = tilted(tables.read(snakemake.input.data), params.tilt)
    streams = Streams(params.seed, params.study, int(snakemake.wildcards.number))
    trial = Trial(streams, *table, *draw_split(table.w, streams("split")))
    rows = in_full(trial, arms, params.alpha, estimates(trial, arms, params.trees, known={}))
    tables.write(rows, snakemake.output[0], digits=None)
