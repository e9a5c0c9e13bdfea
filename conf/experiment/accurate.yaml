# @package _global_
# The larger of the shipped detectors.
defaults:
  - override /model: gridnet

backbone:
  layers: [5, 7]
  frozen: [embed, _token, blocks.0., blocks.1., blocks.2.]
head:
  image_size: 224
  width: 48
  mirror_average: true
export: int8
