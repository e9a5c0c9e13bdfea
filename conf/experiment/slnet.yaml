# @package _global_
# The recipe of our Table 1: the paper's network, trained in a way that fits it better and sooner.
head:
  width: 512
sampling:
  pull_range: 0.12
loss:
  softness: 0.056
  regression: 0.3
  ranking: 0.1
optim:
  kind: adamw
  lr: 0.00015
  backbone_lr_factor: 0.25
  weight_decay: 0.05
  schedule: cosine
trainer:
  max_epochs: 3
  validate_every: 3
decoding:
  threshold: 0.425 # on validation images, this gives the paper's balance of precision and recall
