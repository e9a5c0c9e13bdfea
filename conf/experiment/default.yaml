# @package _global_
# The fast detector that ships in the package. `make models` trains its start and its teacher.
defaults: [undistilled, _self_]

init: runs/undistilled/weights.safetensors
teacher: runs/accurate/weights.safetensors
head:
  image_size: 140
optim:
  lr: 0.0015
  backbone_lr_factor: 0.045
trainer:
  max_epochs: 12
  check_val_every_n_epoch: 3
