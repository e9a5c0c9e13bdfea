# @package _global_
# The paper's SLNet_HLW: its own recipe, trained on horizons.
defaults:
  - slnet_paper
  - override /data: hlw

validation:
  threshold: 1.0 # only the primary line
decoding:
  threshold: 1.0
