# The default model's: two fifths of the products of DINOv2's first six blocks.
defaults: [dinov2, _self_]
pruned: [[4, 768], [4, 640], [3, 512], [4, 384], [5, 256], [5, 128]]
