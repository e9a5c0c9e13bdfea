# @package _global_
# The first stage of the default model's training.
defaults: [grid, _self_]

augment:
  crop: 0.3
  recompress: 0.6
optim:
  backbone_lr_factor: 0.035
trainer:
  max_epochs: 14
