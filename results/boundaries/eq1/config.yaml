seed: 0
data:
  name: bsds500
  urls:
  - https://www2.eecs.berkeley.edu/Research/Projects/CS/vision/grouping/BSR/BSR_bsds500.tgz
  - https://github.com/BIDS/BSDS500/archive/a04b7c6c3a9f0ace74bf205c72a43d32e1c72722.zip
  synthetic: false
split:
  validation: 0.12
  test: 0.0
  seed: 0
backbone:
  name: resnet18.a1_in1k
  pretrained: true
  layers:
  - 0
  - 1
  - 2
  - 3
  frozen: []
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
hardware:
  accelerator: auto
  devices: auto
  nodes: 1
  workers: null
  precision: auto
named_data: siftflow
edges:
  width: 32
  crop: 192
  views: 8
regions:
  side: 640
  spatial_radius: 7
  colour_radius: 12.0
  smallest: 100
  faintest: 0.02
  weakest: 0.1
concepts:
  top_k: 3
  exemplars: 32
  dimensions: 24
weighting:
  method: eq1
  semantic_gain: 1.0
  wordnet: true
thresholds: 33
