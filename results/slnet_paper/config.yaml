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
  frozen: []
optim:
  kind: sgd
  lr: 0.001
  backbone_lr_factor: 1.0
  momentum: 0.9
  weight_decay: 0.0005
  schedule: step
  decay_every: 2
  decay_factor: 0.1
  clip_norm: null
trainer:
  max_epochs: 4
  batch_size: 1
  limit_train_batches: null
  limit_val_batches: null
  validate_every: 1
hardware:
  accelerator: auto
  devices: auto
  nodes: 1
  workers: null
  precision: auto
init: null
extra_labels: null
pooling:
  kind: line
  scales: 2
  points: 25
head:
  kind: slnet
  image_size: 400
  width: 1024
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
  colour: 0.0
  crop: 0.0
  turn: 0.0
  strong_turn: 0.0
  recompress: 0.0
  blank: 0.0
decoding:
  threshold: 0.5
  primary_threshold: 0.0
  overlap: 0.85
  rank_by: edges
teacher: null
loss:
  softness: 0.0
  regression: 1.0
  ranking: 0.0
  teacher_share: 0.75
