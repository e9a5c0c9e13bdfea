# RoI pooling over the bounding box, from two scales.
defaults: [mlp, _self_]
_target_: semline.network.pooling.BoxPooling
