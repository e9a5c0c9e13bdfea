name: vit_small_patch14_dinov2.lvd142m
layers: [3, 5] # later blocks are dropped
frozen: [embed, _token, blocks.0.]
