# @package _global_
# A Deep Hough Transform that one core can train: a smaller one, at a higher rate for fewer epochs.
defaults:
  - override /model: dht
  - override /backbone: resnet18
  - override /scheduler: cosine

model:
  pyramid_width: 96
  hough_width: 48
head:
  image_size: 256
  angles: 64
  offsets: 64
tuned:
  lr: 0.001
  backbone_lr_factor: 0.2
trainer:
  max_epochs: 16
