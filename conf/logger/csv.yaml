csv:
  _target_: lightning.pytorch.loggers.CSVLogger
  save_dir: null # the folder of the run
  name: csv
