# @package _global_
# Two processes, to try the distributed path without a GPU.
hardware:
  accelerator: cpu
  devices: 2
