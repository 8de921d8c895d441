import pandas as pd

from conformal_shift._replication.pipeline import tables
from conformal_shift._replication.pipeline.log import logged
from conformal_shift.experiment._streams import Streams
from conformal_shift.experiment._table import tilted
from conformal_shift.experiment._trial import draw_split

with logged(snakemake):
    data, params = tables.read(snakemake.input.data), snakemake.params
    streams, table = Streams(params.seed, params.study, 1), tilted(data, params.tilt)
    split = draw_split(table.w, streams("split"))
    features = [feature for feature, b in params.tilt.items() if b] or params.tilt
    rows = (
        {"trial": 1, "sample": sample, "feature": feature, "value": value, "response": response}
        for feature in features
        for sample, drawn in {"test": split.test, "shift": split.shift}.items()
        for value, response in zip(data[feature].iloc[drawn], table.y[drawn], strict=True)
    )
    tables.write(pd.DataFrame(rows), snakemake.output[0])
