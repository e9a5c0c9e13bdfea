# The detectors that ship in the package. The keys work as in the top-level params.yaml.
data: sel

variants:
  accurate:
    experiment: accurate
    needs: data/sel # what its training depends on, besides its own splits
  undistilled:
    experiment: undistilled
    extra_labels: runs/accurate/model_labels.jsonl
    needs: runs/accurate/model_labels.jsonl
  default:
    experiment: default
    init: runs/undistilled
    teacher: runs/accurate
    extra_labels: runs/accurate/model_labels.jsonl
    needs: runs/undistilled/model.safetensors
