# The airfoil experiment on another table. Copy this file and name your own.
#   snakemake experiment --cores all --configfile config/diabetes.yaml
experiment:
  table: sklearn:diabetes  # or the path of a CSV, TSV, Excel or Parquet file
  response: progression
  # After standardising, a tilt of 1 moves a normal column's mean by one standard deviation.
  transforms: {bmi: standardise, s5: standardise}
  # Shift towards patients with a high body mass index and high triglycerides.
  tilt: {bmi: 0.5, s5: 0.5}
