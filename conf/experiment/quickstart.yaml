# @package _global_
# A small SLNet that learns generated scenes in a minute, from an untrained backbone.
defaults:
  - slnet_paper
  - override /backbone: resnet18
  - override /data: synthetic
  - override /optim: adamw
  - override /scheduler: cosine

backbone:
  pretrained: false
  layers: [1, 2]
pooling:
  points: 9
head:
  image_size: 96
  width: 128
augment:
  colour: 0.5
trainer:
  batch_size: 4
