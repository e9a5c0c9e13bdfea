# @package _global_
# Judge sampled lines one by one, as SLNet does.
task: candidates
monitor: val_auc_f # what callbacks watch, and what a sweeper optimises
init: null # a model to fine-tune: a run or a model file

sampling: # the training lines; ranges are shares of the image's side
  lines_per_step: 200
  positive_share: 0.1
  near_miss_share: 0.5 # negatives close to a true line; the other negatives lie anywhere
  positive_range: 0.05
  near_miss_range: 0.3
  pull_range: 0.12 # a near miss this close is regressed onto the true line, instead of staying put
  pool_size: 256 # lines of each of the three kinds for each image

augment: # chances for each sample
  flip: 0.5
  colour: 0.0 # of going through `recolour`
  blank: 0.0 # plain colour or noise in place of the photo
  recolour:
    - { _target_: albumentations.ColorJitter, brightness: 0.3, contrast: 0.3, saturation: 0.4, hue: 0.05, p: 0.8 }
    - { _target_: albumentations.RandomGamma, gamma_limit: [70, 220], p: 0.25 }
    - { _target_: albumentations.ToGray, p: 0.15 }

decoding: &decoding # of the finished model; a change retrains nothing
  threshold: 0.425 # the paper's balance of precision and recall on validation images; null chooses
  primary_threshold: 0.0 # the best line is kept from this score on, even below the threshold
  overlap: 0.85 # the mIoU above which two lines are duplicates
  rank_by: edges # which duplicate stays: the one with the higher edge density, or score
  snap: false # move lines onto the straight edges under them
  calibration: null # turns scores into chances: `fit` on validation images, or [slope, intercept]
  selection: threshold # or harmony: the set of lines whose pairs go together best

validation: *decoding # the decoding while it trains, and of its checkpoints
export: null # fp32 or int8 also writes model.onnx, and scores that
