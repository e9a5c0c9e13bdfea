# @package _global_
# Every CUDA GPU that is found, through DDP, or else the CPU.
hardware:
  accelerator: auto
  devices: auto
