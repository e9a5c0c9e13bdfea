model: slnet
name: slnet_rect
overrides:
- experiment=slnet
- data=sel
- pooling=rect
- hardware.keep_maps=True
sweep: null
seed: 0
ckpt_path: null
monitor: val_auc_f
data:
  name: sel
  urls:
  - https://mcl.korea.ac.kr/research/Submitted/jtlee_slnet/ICCV2017_JTLEE_dataset.7z
  - https://github.com/SagarBanisetty/deep-hough-transform/archive/97ca470ddc72c880ea613580869baf30a6125a80.zip
  synthetic: false
  folder: null
split:
  validation: 0.1
  test: 0.15
  seed: 0
  fold: null
  folds: 5
backbone:
  name: vgg16.tv_in1k
  _target_: null
  pretrained: true
  layers:
  - 3
  - 4
  frozen:
  - _0.
  - _2.
  - _5.
  - _7.
  - _10.
  - _12.
  - _14.
  - _17.
  - _19.
  pruned: null
optim:
  kind: adamw
  lr: 0.00015
  backbone_lr_factor: 0.25
  momentum: 0.9
  second_moment: 0.99
  weight_decay: 0.05
  schedule: cosine
  warm_up: 0.05
  decay_every: 2
  decay_factor: 0.1
trainer:
  batch_size: 1
  max_epochs: 3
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
  keep_maps: true
callbacks: {}
logger: {}
init: null
augment:
  flip: 0.5
  colour: 0.0
  blank: 0.0
  recolour:
  - _target_: albumentations.ColorJitter
    brightness: 0.3
    contrast: 0.3
    saturation: 0.4
    hue: 0.05
    p: 0.8
  - _target_: albumentations.RandomGamma
    gamma_limit:
    - 70
    - 220
    p: 0.25
  - _target_: albumentations.ToGray
    p: 0.15
validation:
  threshold: 0.425
  primary_threshold: 0.0
  overlap: 0.85
  rank_by: edges
  snap: false
  calibration: null
decoding:
  threshold: 0.425
  primary_threshold: 0.0
  overlap: 0.85
  rank_by: edges
  snap: false
  calibration: null
export: null
regression: true
pooling:
  _target_: semline.network.pooling.BoxPooling
  scales: 2
  points: 25
head:
  image_size: 400
  width: 512
  offset_unit: 0.02
sampling:
  lines_per_step: 200
  positive_share: 0.1
  near_miss_share: 0.5
  positive_range: 0.05
  near_miss_range: 0.3
  pull_range: 0.12
  pool_size: 256
loss:
  softness: 0.056
  regression: 0.3
  ranking: 0.1
teacher: null
extra_labels: null
ensemble: null
