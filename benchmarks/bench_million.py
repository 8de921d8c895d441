"""What a million airfoil trials would need, from one real shard and a full-sized trials table."""

from pathlib import Path
from tempfile import TemporaryDirectory

from timing import Row, snakemake

from conformal_shift._replication.pipeline.log import total_cost

SHARD, MILLION = 500, 10**6


def repeat_to_a_million(trials: Path) -> None:
    header, *lines = trials.read_text().splitlines(keepends=True)
    rows = [line.split(",", 1) for line in lines]
    with trials.open("w") as file:
        file.write(header)
        for start in range(0, MILLION, SHARD):
            file.writelines(f"{start + int(trial)},{rest}" for trial, rest in rows)


def measure() -> list[Row]:
    with TemporaryDirectory() as name:
        folder, table = Path(name), "results/airfoil/trials.csv"
        snakemake(name, table, "--cores", "1", "--config", f"airfoil={{trials: {SHARD}}}")
        shard = total_cost(list(folder.glob("logs/airfoil/*/*.log")))["seconds"]
        disk = sum(file.stat().st_size for file in folder.glob("results/airfoil/*/*"))
        repeat_to_a_million(folder / table)
        outputs = [f"results/airfoil/{file}.csv" for file in ("summary", "claims")]
        outputs.append("figures/airfoil_coverage.png")
        rules = ["summarise_airfoil", "check_airfoil_claims", "first_split", "draw_airfoil_figures"]
        snakemake(name, *outputs, "--cores", "1", "--allowed-rules", *rules)
        logs = [*folder.glob("logs/figures/*"), *folder.glob("logs/airfoil/[sc]*.log")]
        last, size = total_cost(logs), (folder / table).stat().st_size
    return [
        Row(f"The trials, scaled from {SHARD}", f"{shard * MILLION / SHARD / 3600:.0f} CPU hours"),
        Row(f"Shards on disk, scaled from {SHARD}", f"{disk * MILLION / SHARD / 2**30:.0f} GiB"),
        Row("The trials table", f"{size / 2**20:.0f} MiB"),
        Row("Its summary, claims and figures", f"{last['seconds']:.0f} CPU s"),
        Row("The largest of those jobs", f"{last['mebibytes']:.0f} MiB"),
    ]
