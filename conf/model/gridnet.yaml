# @package _global_
# GridNet on DINOv2: what the shipped detectors have in common.
defaults:
  - override /backbone: dinov2
  - override /loss: gridnet

model:
  _target_: semline.network.gridnet.GridNet

head:
  width: 32 # the grid's channels
  mirror_average: false # also look at the mirror image when detecting, at twice the cost
  symmetry: true # compare the two sides of vertical and horizontal lines
  dropout: 0.2 # of the backbone's channels

augment:
  sideways: 0.15
  symmetric:
    share: 0.12

tuned:
  lr: 0.002
  backbone_lr_factor: 0.02

trainer:
  max_epochs: 22
  gradient_clip_val: 5.0
