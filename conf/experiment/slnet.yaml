# @package _global_
# The paper's recipe, which is semline.yaml unchanged.
