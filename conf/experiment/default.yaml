# @package _global_
# The fast detector that ships in the package.
defaults: [grid, _self_]
