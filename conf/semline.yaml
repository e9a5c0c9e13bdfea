# Every hyperparameter lives in this folder. The values here are the SLNet paper's, and each
# experiment says where it departs from them.
defaults:
  - _self_
  - data: sel
  - backbone: vgg16
  - pooling: mlp
  - experiment: slnet
  - trainer: auto # last, so that `short` shortens any experiment

seed: 0
init: null # a model to fine-tune: default, accurate, a run or a model file
teacher: null # grid: a model to distil, named in the same way
extra_labels: null # a JSON Lines file of more training images, such as model-labelled ones
regression: true # SLNet's offset head

split: # for the splits that a data set does not bring
  validation: 0.1
  test: 0.15
  seed: 0

head:
  kind: slnet # or grid
  image_size: 400
  width: 1024 # of fc1 and fc2, or the grid's channels
  offset_unit: 0.02 # slnet: offsets are learnt in units of 8 px; in units of 400 their loss is too faint
  angles: 40 # grid: rows
  offsets: 32 # grid: columns
  mirror_average: false # grid: also look at the mirror image when detecting, at twice the cost

sampling: # SLNet's training lines; ranges are shares of the image's side
  lines_per_step: 200
  positive_share: 0.1
  near_miss_share: 0.5 # negatives close to a true line; the other negatives lie anywhere
  positive_range: 0.05
  near_miss_range: 0.3
  pull_range: 0.0 # a near miss this close is regressed onto the true line, instead of staying put
  pool_size: 256 # lines of each of the three kinds for each image

loss:
  softness: 0.0 # slnet: above 0, a line's class falls with its distance, and is 1/2 at this one
  regression: 1.0 # slnet: weights beside the classification loss
  ranking: 0.0
  teacher_share: 0.75 # grid: how much the teacher counts, where there is one, beside the labels

augment: # chances for each sample, except for crop
  flip: 0.5
  colour: 0.0
  crop: 0.0 # the most that a crop takes off each dimension, as a share
  turn: 0.0 # by up to 12 degrees
  strong_turn: 0.0 # by up to 60 degrees
  recompress: 0.0 # as a JPEG after cropping, or the old JPEG's turned grid gives a turn away
  blank: 0.0 # plain colour or noise in place of the photo

optim:
  kind: sgd # or adamw
  lr: 0.001
  backbone_lr_factor: 1.0
  momentum: 0.9
  weight_decay: 0.0005
  schedule: step # or cosine, with a warm-up
  decay_every: 2 # epochs
  decay_factor: 0.1
  clip_norm: null

trainer:
  max_epochs: 4
  batch_size: 1 # images a step on each device
  limit_train_batches: null
  limit_val_batches: null
  validate_every: 1 # epochs

decoding:
  threshold: 0.5
  primary_threshold: 0.0 # the best line is kept from this score on, even below the threshold
  overlap: 0.85 # the mIoU above which two lines are duplicates
  rank_by: edges # which duplicate stays: the one with the higher edge density, or score
