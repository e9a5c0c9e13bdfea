# @package _global_
# What labels photos for the default model: a frozen head, averaged with two fine-tuned networks.
defaults: [frozen, _self_]

ensemble: [runs/released/accurate.safetensors, runs/released/default.safetensors]
export: int8
