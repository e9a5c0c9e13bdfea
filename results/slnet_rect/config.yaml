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
  name: vgg16.tv_in1k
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
optim:
  kind: adamw
  lr: 0.00015
  backbone_lr_factor: 0.25
  momentum: 0.9
  weight_decay: 0.05
  schedule: cosine
  decay_every: 2
  decay_factor: 0.1
  clip_norm: null
trainer:
  max_epochs: 3
  batch_size: 1
  limit_train_batches: null
  limit_val_batches: null
  validate_every: 3
hardware:
  accelerator: auto
  devices: auto
  nodes: 1
  workers: null
  precision: auto
init: null
extra_labels: null
pooling:
  kind: box
  scales: 2
  points: 25
head:
  kind: slnet
  image_size: 400
  width: 512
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
  pull_range: 0.12
augment:
  flip: 0.5
  colour: 0.0
  crop: 0.0
  turn: 0.0
  strong_turn: 0.0
  recompress: 0.0
  blank: 0.0
decoding:
  threshold: 0.425
  primary_threshold: 0.0
  overlap: 0.85
  rank_by: edges
teacher: null
loss:
  softness: 0.056
  regression: 0.3
  ranking: 0.1
  teacher_share: 0.75
