# @package _global_
# GridNet on DINOv2: what the shipped detectors have in common.
defaults:
  - override /backbone: dinov2

head:
  kind: grid
  image_size: 168
  width: 32
augment:
  colour: 0.6
  crop: 0.2
  turn: 0.35
  strong_turn: 0.05
  blank: 0.015
optim:
  kind: adamw
  lr: 0.002
  backbone_lr_factor: 0.02
  weight_decay: 0.05
  schedule: cosine
  clip_norm: 5.0
trainer:
  max_epochs: 22
  batch_size: 8
  validate_every: 2
decoding:
  threshold: 0.3
  primary_threshold: 0.1
  overlap: 0.88
  rank_by: score
