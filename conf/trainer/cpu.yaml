# @package _global_
defaults: [auto, _self_]

hardware:
  accelerator: cpu
  devices: 1
