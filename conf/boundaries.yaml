# Boundary detection: the edge network, the WordNet model, and how a boundary is weighed.
defaults:
  - _self_
  - data: bsds500 # people's boundaries, which the edge network learns
  - backbone: pyramid
  - trainer: auto

seed: 0
named_data: siftflow # named regions, for the exemplars and priors
thresholds: 33 # of the Berkeley measure

split:
  validation: 0.12
  test: 0 # both sets bring their own
  seed: 0

edges:
  width: 32
  crop: 192 # pixels, a multiple of 16
  views: 8 # of each image in an epoch

optim:
  kind: adamw
  lr: 0.004
  backbone_lr_factor: 0.15
  momentum: 0.9
  weight_decay: 0.02
  schedule: cosine
  decay_every: 1
  decay_factor: 1.0
  clip_norm: null

trainer:
  max_epochs: 22
  batch_size: 8
  limit_train_batches: null
  limit_val_batches: null
  validate_every: 11

regions:
  side: 640 # a larger photo is shrunk to this
  spatial_radius: 7 # of mean shift, in pixels
  colour_radius: 12.0 # in 8-bit Lab
  smallest: 100 # pixels in a mean-shift region
  faintest: 0.02 # the watershed takes edges below this for flat ground
  weakest: 0.1 # its basins merge across edges below this, before they are matched to concepts

concepts:
  top_k: 3
  exemplars: 32 # at most, for each concept
  dimensions: 24 # at most, after the discriminant projection

weighting:
  method: learnt # or contrast, eq1, eq2
  semantic_gain: 1.0 # learnt: how much more an edge counts between distant concepts than near ones
  wordnet: true # learnt: false tells only whether two concepts are the same
