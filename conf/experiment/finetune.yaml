# @package _global_
# Adapt the shipped default model to your own labels. It needs no download.
defaults: [grid, _self_]

init: default
head:
  image_size: 140
augment:
  recompress: 0.6
optim:
  lr: 0.001
trainer:
  max_epochs: 40
  validate_every: 10
