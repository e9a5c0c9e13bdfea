# @package _global_
# Adapt the shipped default model to your own labels. It needs no download.
defaults:
  - override /model: gridnet
  - override /backbone: dinov2_pruned

init: default
head:
  image_size: 126
augment: # your labels say which lines count
  sideways: 0
  symmetric:
    share: 0
tuned:
  lr: 0.001
trainer:
  max_epochs: 40
decoding:
  threshold: 0.3 # a few validation images are too few to choose one by
