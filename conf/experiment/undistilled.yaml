# @package _global_
# The first stage of the default model's training. `make models` makes the labels.
defaults:
  - override /model: gridnet

extra_labels: runs/accurate/model_labels.jsonl
augment:
  crop: 0.3
  recompress: 0.6
optim:
  backbone_lr_factor: 0.035
trainer:
  max_epochs: 14
export: int8
