# The detectors that ship in the package. Their recipes are whole in conf/experiment/.
data: sel

variants: # `needs` is what a training depends on, besides its own splits
  accurate: { experiment: accurate, needs: data/sel }
  undistilled: { experiment: undistilled, needs: runs/accurate/model_labels.jsonl }
  default: { experiment: default, needs: runs/undistilled/weights.safetensors }
