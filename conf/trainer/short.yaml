# @package _global_
# A few steps, to see that everything runs.
trainer:
  max_epochs: 1
  limit_train_batches: 20
  limit_val_batches: 4
