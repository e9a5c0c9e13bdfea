# @package _global_
hardware:
  accelerator: cpu
  devices: 1
