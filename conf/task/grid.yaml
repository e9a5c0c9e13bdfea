# @package _global_
# Find all of an image's lines at once. Samples have the lines, and their heat on a grid of lines.
task: grid
monitor: val_auc_f # what callbacks watch, and what a sweeper optimises
init: null # a model to fine-tune: default, accurate, a run or a model file
teacher: null # a model to distil, named in the same way
extra_labels: null # a JSON Lines file of more training images, such as model-labelled ones
ensemble: [] # trained GridNets, named like `init`, that the finished model is averaged with

head:
  image_size: 168
  angles: 40 # the grid's rows
  offsets: 32 # its columns

augment: # chances for each sample, where no unit is given
  flip: 0.5
  colour: 0.6 # of going through `recolour`
  blank: 0.015 # plain colour or noise in place of the photo
  crop: 0.2 # the most that a crop takes off each dimension, as a share
  turn: 0.35
  turn_degrees: 12
  strong_turn: 0.05
  strong_turn_degrees: 60
  sideways: 0.0 # a quarter turn
  symmetric: # a scene made of half the photo and its reflection
    share: 0.0
    least_structure: 18 # grey levels along the rows; a plainer photo is left as it is
    score: 0.7 # of its axis; SEL's people never mark one, so it should seldom be the primary line
    off_centre: 0.08 # the farthest that its axis is from the middle, as a share of the width
    mismatch: 0.2 # how much the reflection is stretched, sheared and relit
    seam: [0.02, 0.25] # the width over which the halves blend
    level_degrees: 4 # only the labels that are this level stay
  views: null # of each photo; a few let a frozen backbone's maps be kept in runs/.features
  recompress: 0.6 # as a JPEG after cropping, or the old JPEG's turned grid gives a turn away
  jpeg_quality: [55, 98]
  shortest_chord: 0.25 # of the side; a line that only clips a corner no longer organises the view
  recolour:
    - { _target_: albumentations.ColorJitter, brightness: 0.3, contrast: 0.3, saturation: 0.4, hue: 0.05, p: 0.8 }
    - { _target_: albumentations.RandomGamma, gamma_limit: [70, 220], p: 0.25 }
    - { _target_: albumentations.ToGray, p: 0.15 }

validation: &decoding # the decoding while it trains, and of its checkpoints
  threshold: 0.3
  primary_threshold: 0.1 # the best line is kept from this score on, even below the threshold
  overlap: 0.88 # the mIoU above which two lines are duplicates
  rank_by: score # which duplicate stays

decoding: # of the finished model; a change retrains nothing
  <<: *decoding
  threshold: null # the one that does best on validation images
  snap: false # move lines onto the straight edges under them
  calibration: null # turns scores into chances: `fit` on validation images, or [slope, intercept]
  selection: threshold # or harmony: the set of lines whose pairs go together best

export: null # fp32 or int8 also writes model.onnx, and scores that
