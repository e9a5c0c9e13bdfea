# The detectors that ship in the package. The keys work as in the top-level params.yaml.
data: sel

variants:
  accurate:
    experiment: accurate
    needs: data/sel # what its training depends on, besides its own splits
  default:
    experiment: default
    extra_labels: runs/accurate/model_labels.jsonl
    needs: runs/accurate/model_labels.jsonl
