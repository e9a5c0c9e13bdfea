# @package _global_
# The fast detector that ships in the package. pipelines/models gives it its start and its teacher.
defaults: [undistilled, _self_]

head:
  image_size: 140
optim:
  lr: 0.0015
  backbone_lr_factor: 0.045
trainer:
  max_epochs: 12
  validate_every: 3
