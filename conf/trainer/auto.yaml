# @package _global_
# Every GPU that is found, through DDP, or else the CPU.
hardware: # no stage depends on this section
  accelerator: auto
  devices: auto
  nodes: 1
  workers: null # none on a CPU, up to 8 for each GPU
  precision: auto # bf16 where the hardware has it, or else fp32
