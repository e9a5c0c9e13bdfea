# @package _global_
# SLNet, with the recipe of our Table 1. `experiment=slnet_paper` has the paper's own.
defaults:
  - override /task: candidates
  - override /backbone: vgg16
  - override /pooling: mlp
  - override /loss: slnet

model:
  _target_: semline.network.slnet.SLNet
regression: true # the offset head

head:
  image_size: 400
  width: 512 # of fc1 and fc2
  offset_unit: 0.02 # offsets are learnt in units of 8 px; in units of 400 their loss is too faint

tuned:
  lr: 0.00015
  backbone_lr_factor: 0.25

trainer:
  batch_size: 1
  max_epochs: 3
