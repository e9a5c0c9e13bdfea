tensorboard:
  _target_: lightning.pytorch.loggers.TensorBoardLogger
  save_dir: null # the folder of the run
  name: tensorboard
