# @package _global_
# The model is the epoch that does best on validation images, in place of the last.
callbacks:
  best_checkpoint:
    _target_: lightning.pytorch.callbacks.ModelCheckpoint
    filename: best
    monitor: ${monitor}
    mode: max
trainer:
  check_val_every_n_epoch: 1
