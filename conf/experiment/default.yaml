# @package _global_
# The fast detector that ships in the package: `pruned`, distilled from the network it was cut from.
defaults: [pruned, _self_]

init: runs/pruned/weights.safetensors
teacher: runs/released/default.safetensors
seed: 1 # other views than its start has seen
loss:
  teacher_share: 0.6
  teacher_sees_all: false
augment:
  crop: 0.2
  sideways: 0.12
  symmetric:
    share: 0.1
tuned:
  lr: 0.001
  backbone_lr_factor: 0.06
trainer:
  max_epochs: 10
decoding:
  threshold: 0.4 # validation AUC_F is level from here to 0.55, and this finds more steep lines
