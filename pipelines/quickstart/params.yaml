# `make quickstart` runs the top-level dvc.yaml with these params, in a copy of the project.
data: synthetic
experiment: quickstart
needs: conf/__init__.py

variants:
  synthetic_mlp: {}
  synthetic_slp: { pooling: slp }
