# For the edge network, which needs maps of stride 2, 4, 8 and 16.
defaults: [resnet18, _self_]
layers: [0, 1, 2, 3]
