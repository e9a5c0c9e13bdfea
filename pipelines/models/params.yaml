# The detectors that ship in the package. The keys work as in the top-level params.yaml.
data: sel

variants:
  default: { experiment: default }
  accurate: { experiment: accurate }
