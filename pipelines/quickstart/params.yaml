# `make quickstart` runs the top-level dvc.yaml with these params, in a copy of the project.
data: synthetic
experiment: quickstart

variants:
  synthetic_mlp: {}
  synthetic_slp: { pooling: slp }
