# @package _global_
# The default model's start: 0.2.0's, narrowed, and trained on people's and the teacher's labels.
defaults:
  - override /model: gridnet
  - override /backbone: dinov2_pruned

init: runs/released/default.safetensors
extra_labels: runs/teacher/model_labels.jsonl
backbone:
  frozen: [embed, _token]
head:
  image_size: 126
  dropout: 0.1
augment:
  crop: 0.3
tuned:
  lr: 0.0015
  backbone_lr_factor: 0.07
trainer:
  max_epochs: 18
decoding:
  primary_threshold: 0.15
  calibration: fit
export: int8
