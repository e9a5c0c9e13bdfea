# @package _global_
# A head on DINOv2 as it is. It errs differently from a fine-tuned network, and is less sure of itself.
defaults:
  - override /model: gridnet

backbone:
  layers: [5, 7]
  frozen: [embed, _token, blocks., norm]
head:
  image_size: 224
augment:
  views: 5
  turn: 0.2
tuned:
  lr: 0.004
trainer:
  max_epochs: 15
