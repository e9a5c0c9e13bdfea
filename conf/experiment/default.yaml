# @package _global_
# The fast detector that ships in the package.
defaults: [grid, _self_]

augment:
  crop: 0.3
trainer:
  max_epochs: 18
