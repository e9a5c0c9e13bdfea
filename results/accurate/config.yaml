model: gridnet
name: accurate
overrides:
- experiment=accurate
- data=sel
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
  validation: 0.0
  test: 0.15
  seed: 0
  fold: null
  folds: 5
backbone:
  name: vit_small_patch14_dinov2.lvd142m
  _target_: null
  pretrained: true
  layers:
  - 5
  - 7
  frozen:
  - embed
  - _token
  - blocks.0.
  - blocks.1.
  - blocks.2.
  pruned: null
optim:
  kind: adamw
  lr: 0.0015
  backbone_lr_factor: 0.02
  momentum: 0.9
  second_moment: 0.99
  weight_decay: 0.05
  schedule: cosine
  warm_up: 0.05
  decay_every: 2
  decay_factor: 0.1
trainer:
  batch_size: 8
  max_epochs: 7
  check_val_every_n_epoch: 1
  precision: auto
  log_every_n_steps: 1
  num_sanity_val_steps: 0
  limit_train_batches: null
  limit_val_batches: null
  gradient_clip_val: 5.0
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
init: runs/released/accurate.safetensors
augment:
  flip: 0.5
  colour: 0.6
  blank: 0.015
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
  views: null
  sideways: 0.2
  symmetric:
    share: 0.12
    off_centre: 0.08
    mismatch: 0.2
    least_structure: 18.0
    score: 0.7
    seam:
    - 0.02
    - 0.25
    level_degrees: 4.0
  crop: 0.2
  turn: 0.35
  turn_degrees: 12.0
  strong_turn: 0.05
  strong_turn_degrees: 60.0
  recompress: 0.6
  jpeg_quality:
  - 55
  - 98
  shortest_chord: 0.25
validation:
  threshold: 0.3
  primary_threshold: 0.1
  overlap: 0.88
  rank_by: score
  snap: false
  calibration: null
decoding:
  threshold: 0.45
  primary_threshold: 0.15
  overlap: 0.88
  rank_by: score
  snap: true
  calibration:
  - 1.43
  - 1.32
export: int8
teacher: null
extra_labels: null
ensemble:
- runs/frozen/weights.safetensors
- runs/teacher/weights.safetensors
- runs/default/weights.safetensors
head:
  image_size: 224
  width: 48
  angles: 40
  offsets: 32
  mirror_average: false
  symmetry: true
  dropout: 0.2
loss:
  heat: 0.2
  primary: 0.5
  offset: 2.0
  level: 1.0
  roll: 0.5
  offset_beta: 0.1
  level_angles:
  - 1.0
  - 2.5
  teacher_share: 0.75
  teacher_floor: 0.3
  teacher_sees_all: true
regression: null
pooling: null
sampling: null
