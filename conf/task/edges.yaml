# @package _global_
# Boundary detection: the edge network, the WordNet model, and how a boundary is weighed.
task: edges
monitor: val_ods # what callbacks watch, and what a sweeper optimises
named_data: siftflow # named regions, for the exemplars and priors; BSDS500's named segments join them
thresholds: 33 # of the Berkeley measure

split:
  validation: 0.12

edges:
  width: 32
  crop: 192 # pixels, a multiple of 16
  views: 8 # of each image in an epoch
  spread: 1.3 # pixels; labellers agree on a boundary's place only this closely
  zoom: [0.6, 1.4]
  upright_share: 0.6 # of the views; the others are turned by any angle
  upright_degrees: 10
  recolour:
    - { _target_: albumentations.ColorJitter, brightness: 0.3, contrast: 0.3, saturation: 0.4, hue: 0.08, p: 0.7 }
    - { _target_: albumentations.ToGray, p: 0.1 }

regions:
  side: 640 # a larger photo is shrunk to this
  spatial_radius: 7 # of mean shift, in pixels
  colour_radius: 12.0 # in 8-bit Lab
  smallest: 100 # pixels in a mean-shift region
  faintest: 0.02 # edges below this are flat ground
  weakest: 0.1 # its basins merge across edges below this, before they are matched to concepts

concepts:
  top_k: 3
  exemplars: 32 # at most, for each concept
  dimensions: 24 # at most, after the discriminant projection

weighting:
  method: learnt # or contrast, eq1, eq2
  semantic_gain: 1.0 # learnt: how much more an edge counts between unlike concepts than like ones
  wordnet: false # learnt: true weighs by distance; false only by whether two concepts are the same
