# @package _global_
# The edge network of boundary detection.
defaults:
  - override /task: edges
  - override /data: bsds500 # people's boundaries, which it learns
  - override /transforms: edges
  - override /loss: edges

model:
  _target_: semline.segmentation.training.edgenet.EdgeNet

backbone:
  layers: [0, 1, 2, 3] # the maps of stride 2, 4, 8 and 16

tuned:
  lr: 0.004
  backbone_lr_factor: 0.15
  weight_decay: 0.02

trainer:
  max_epochs: 22
