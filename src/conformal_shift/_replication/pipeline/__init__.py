"""What the workflow plans and runs with. Nothing here imports Snakemake."""
