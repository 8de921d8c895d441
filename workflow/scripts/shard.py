from conformal_shift._replication.pipeline.code import resolve
from conformal_shift._replication.pipeline.log import logged
from conformal_shift._replication.pipeline.shards import run_shard

with logged(snakemake.log[0]):
    params = snakemake.params
    run_shard(
        resolve(f"_replication.{params.trial}"),
        params.seed,
        params.study,
        params.span,
        inputs={name: path for name, path in snakemake.input.items() if name != "code"},
        arguments=params.arguments,
        output=snakemake.output[0],
    )
