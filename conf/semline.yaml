# What every training has. A model adds its own settings, and an experiment departs from those.
defaults:
  - _self_
  - lightning@trainer
  - task: grid # these are what a model of your own gets; each of ours makes its own choices
  - data: sel
  - backbone: resnet18
  - pooling: null
  - transforms: recolour
  - loss: heat
  - optim: adamw
  - scheduler: cosine
  - model: slnet
  - experiment: null
  - trainer: auto # after the experiment, so that `short` shortens any
  - callbacks: null
  - logger: null # one more, beside MLflow
  - override hydra/job_logging: stdout

name: null # of the run; by default its overrides
seed: 0
ckpt_path: null # a Lightning checkpoint to go on from

data:
  folder: null # as `--data`; by default $SEMLINE_DATA/NAME, or data/NAME

split: # for the splits that a data set does not bring
  validation: 0.1 # 0 trains on them too, once a recipe is fixed
  test: 0.15
  seed: 0
  fold: null # from 0: this part of the training images is held out and scored, in place of the test split
  folds: 5

backbone:
  pretrained: true
  layers: null # timm's out_indices; null takes the last two maps of stride 16 or less
  frozen: [] # parameters whose names contain any of these are not trained
  pruned: null # for a ViT: [attention heads, MLP units] to keep of each block

tuned: # what a recipe passes to our files in optim/, so that a file of yours takes none of it
  lr: 0.001
  backbone_lr_factor: 1.0
  weight_decay: 0.05

trainer: # besides batch_size, the arguments of Lightning's Trainer; lightning.yaml has the others
  batch_size: 8 # images a step on each device
  max_epochs: 10
  check_val_every_n_epoch: 1
  precision: auto # bf16-mixed where the hardware has it, or else 32-true
  log_every_n_steps: 1
  num_sanity_val_steps: 0

hardware: # no DVC stage depends on this section
  accelerator: auto
  devices: auto # every GPU; or a count, or a list
  nodes: 1
  strategy: auto
  workers: null # loader processes: none on a CPU, up to 8 for each GPU
  keep_maps: false # slnet: store its frozen layers' maps in runs/.features; the same result, sooner on a CPU

hydra:
  job:
    name: semline train
  run:
    dir: runs # a run takes a free folder in here; any other value is the run's own folder
  sweep:
    dir: runs/${sweep_name:${name}} # `--name`, or the overrides
    subdir: "" # each run takes a folder named after its overrides
  callbacks: { table: { _target_: semline.stages.application.SweepTable } }
  output_subdir: null # a run saves its own config.yaml
  # Standard output is for rows.
  hydra_logging: { handlers: { console: { stream: "ext://sys.stderr" } }, root: { level: WARNING } }
  job_logging: { handlers: { console: { stream: "ext://sys.stderr" } }, root: { level: WARNING } }
  help:
    header: |
      Train, track and score a model.

      usage: semline train [--data DIR] [--name NAME] [-m] [OVERRIDE ...]

        --data DIR   your own data set
        --name NAME  the folder in runs/
        -m           sweep, as in backbone=resnet18,vgg16 seed=0,1
