# @package _global_
# The larger shipped detector: a fine-tuned network, averaged with others that err differently.
defaults:
  - override /model: gridnet

init: runs/released/accurate.safetensors
ensemble: [runs/frozen/weights.safetensors, runs/teacher/weights.safetensors, runs/default/weights.safetensors]
split:
  validation: 0
backbone:
  layers: [5, 7]
  frozen: [embed, _token, blocks.0., blocks.1., blocks.2.]
head:
  image_size: 224
  width: 48
augment:
  sideways: 0.2
tuned:
  lr: 0.0015
  backbone_lr_factor: 0.02
trainer:
  max_epochs: 7
decoding:
  threshold: 0.45
  primary_threshold: 0.15
  calibration: [1.43, 1.32] # from benchmarks/cross_validation.py in fp32; no image is held out here
  snap: true
export: int8
