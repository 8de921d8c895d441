# The airfoil experiment on another table. Copy this file and name your own.
#   snakemake experiment --cores all --configfile config/diabetes.yaml
experiment:
  table: sklearn:diabetes  # or the path of a CSV, TSV, Excel or Parquet file
  response: progression
  # After standardising, a tilt of 1 moves a normal column's mean by one standard deviation.
  transforms: {s3: standardise}
  # Shift towards low HDL cholesterol (s3) and the sex coded 1, where least squares errs most.
  tilt: {s3: -0.7, sex: -1.4}
