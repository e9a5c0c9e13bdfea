# @package _global_
# The Deep Hough Transform (Zhao et al., TPAMI 2021), at its paper's size and with its recipe.
defaults:
  - override /backbone: resnet50
  - override /optim: adam
  - override /scheduler: constant

model:
  _target_: semline.network.dht.DeepHough
  pyramid_width: 256 # channels in the image's plane
  hough_width: 128 # and in the space of lines
  floor: 0.04 # the heat above which neighbouring cells are one line

head:
  image_size: 400
  angles: 100
  offsets: 100

backbone:
  layers: [1, 2, 3, 4] # a pyramid has as many levels as there are maps

augment: { colour: 0.0, blank: 0.0, crop: 0.0, turn: 0.0, strong_turn: 0.0, recompress: 0.0 }

tuned:
  lr: 0.0001

trainer:
  max_epochs: 30
