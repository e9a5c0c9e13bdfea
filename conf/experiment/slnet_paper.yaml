# @package _global_
# The paper's own recipe: semline.yaml, with every layer trained.
backbone:
  frozen: []
