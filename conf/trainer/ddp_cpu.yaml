# @package _global_
# Two processes, to try the distributed path without a GPU.
defaults: [auto, _self_]

hardware:
  accelerator: cpu
  devices: 2
