# RoI pooling over the bounding box, from two scales.
defaults: [mlp, _self_]
kind: box
