model: edgenet
name: learnt
overrides:
- model=edgenet
- data=bsds500
- named_data=siftflow
sweep: null
seed: 0
ckpt_path: null
monitor: val_ods
data:
  name: bsds500
  urls:
  - https://www2.eecs.berkeley.edu/Research/Projects/CS/vision/grouping/BSR/BSR_bsds500.tgz
  - https://github.com/BIDS/BSDS500/archive/a04b7c6c3a9f0ace74bf205c72a43d32e1c72722.zip
  synthetic: false
  folder: null
split:
  validation: 0.12
  test: 0.15
  seed: 0
  fold: null
  folds: 5
backbone:
  name: resnet18.a1_in1k
  _target_: null
  pretrained: true
  layers:
  - 0
  - 1
  - 2
  - 3
  frozen: []
  pruned: null
optim:
  kind: adamw
  lr: 0.004
  backbone_lr_factor: 0.15
  momentum: 0.9
  second_moment: 0.99
  weight_decay: 0.02
  schedule: cosine
  warm_up: 0.05
  decay_every: 2
  decay_factor: 0.1
trainer:
  batch_size: 8
  max_epochs: 22
  check_val_every_n_epoch: 1
  precision: auto
  log_every_n_steps: 1
  num_sanity_val_steps: 0
  limit_train_batches: null
  limit_val_batches: null
  gradient_clip_val: null
  fast_dev_run: false
hardware:
  accelerator: auto
  devices: auto
  nodes: 1
  strategy: auto
  workers: null
  keep_maps: false
callbacks: {}
logger: {}
named_data: siftflow
edges:
  width: 32
  crop: 192
  views: 8
  spread: 1.3
  zoom:
  - 0.6
  - 1.4
  upright_share: 0.6
  upright_degrees: 10.0
  recolour:
  - _target_: albumentations.ColorJitter
    brightness: 0.3
    contrast: 0.3
    saturation: 0.4
    hue: 0.08
    p: 0.7
  - _target_: albumentations.ToGray
    p: 0.1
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
  method: learnt
  semantic_gain: 1.0
  wordnet: false
thresholds: 33
