# @package _global_
# Stop when validation no longer improves, and keep the best epoch.
defaults: [best_checkpoint, _self_]

callbacks:
  early_stopping:
    _target_: lightning.pytorch.callbacks.EarlyStopping
    monitor: ${monitor}
    mode: max
    patience: 3
