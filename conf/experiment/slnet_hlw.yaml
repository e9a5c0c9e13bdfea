# @package _global_
# The paper's SLNet_HLW: the same recipe, trained on horizons.
defaults:
  - override /data: hlw

decoding:
  threshold: 1.0 # only the primary line
