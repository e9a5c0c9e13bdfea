# `backbone=NAME` uses this file for any timm name that has none of its own.
name: ???
pretrained: true
layers: null # timm's out_indices; null takes the last two maps of stride 16 or less
frozen: [] # parameters whose names contain any of these are not trained
