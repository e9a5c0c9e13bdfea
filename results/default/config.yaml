seed: 0
data:
  name: sel
  urls:
  - https://mcl.korea.ac.kr/research/Submitted/jtlee_slnet/ICCV2017_JTLEE_dataset.7z
  - https://github.com/SagarBanisetty/deep-hough-transform/archive/97ca470ddc72c880ea613580869baf30a6125a80.zip
  synthetic: false
split:
  validation: 0.1
  test: 0.15
  seed: 0
backbone:
  name: vit_small_patch14_dinov2.lvd142m
  pretrained: true
  layers:
  - 3
  - 5
  frozen:
  - embed
  - _token
  - blocks.0.
optim:
  kind: adamw
  lr: 0.0015
  backbone_lr_factor: 0.045
  momentum: 0.9
  weight_decay: 0.05
  schedule: cosine
  decay_every: 2
  decay_factor: 0.1
  clip_norm: 5.0
trainer:
  max_epochs: 12
  batch_size: 8
  limit_train_batches: null
  limit_val_batches: null
  validate_every: 3
hardware:
  accelerator: auto
  devices: auto
  nodes: 1
  workers: null
  precision: auto
init: runs/undistilled
extra_labels: runs/accurate/model_labels.jsonl
pooling:
  kind: line
  scales: 2
  points: 25
head:
  kind: grid
  image_size: 140
  width: 32
  offset_unit: 0.02
  angles: 40
  offsets: 32
  mirror_average: false
regression: true
sampling:
  lines_per_step: 200
  positive_share: 0.1
  near_miss_share: 0.5
  positive_range: 0.05
  near_miss_range: 0.3
  pool_size: 256
  pull_range: 0.0
augment:
  flip: 0.5
  colour: 0.6
  crop: 0.3
  turn: 0.35
  strong_turn: 0.05
  recompress: 0.6
  blank: 0.015
decoding:
  threshold: 0.3
  primary_threshold: 0.1
  overlap: 0.88
  rank_by: score
teacher: runs/accurate
loss:
  softness: 0.0
  regression: 1.0
  ranking: 0.0
  teacher_share: 0.75
