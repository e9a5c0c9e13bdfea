# @package _global_
# Adapt the shipped default model to your own labels. It needs no download.
defaults: [grid, _self_]

init: default
optim:
  lr: 0.001
trainer:
  max_epochs: 40
  validate_every: 10
