# The default model's: two fifths of the products of DINOv2's first six blocks.
defaults: [dinov2, _self_]
pruned: [[4, 640], [4, 512], [3, 384], [4, 384], [4, 256], [5, 128]]
