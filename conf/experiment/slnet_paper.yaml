# @package _global_
# The paper's own recipe.
defaults:
  - override /model: slnet
  - override /optim: sgd
  - override /scheduler: step

backbone:
  frozen: []
head:
  width: 1024
sampling:
  pull_range: 0.0
loss:
  softness: 0.0
  regression: 1.0
  ranking: 0.0
tuned:
  lr: 0.001
  backbone_lr_factor: 1.0
  weight_decay: 0.0005
trainer:
  max_epochs: 4
validation:
  threshold: 0.5
decoding:
  threshold: 0.5
