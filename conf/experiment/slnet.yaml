# @package _global_
# The first row of our Table 1.
defaults:
  - override /model: slnet
