data: sel
experiment: slnet
model: null
regression: null
backbone:
  choice: null
pooling:
  choice: null
trainer:
  choice: null
callbacks:
  choice: null
logger:
  choice: null
needs: conf/__init__.py
hardware:
  keep_maps: true
variants:
  slnet: {}
  slnet_seed1:
    seed: 1
  slnet_seed2:
    seed: 2
  slnet_no_reg:
    regression: false
  slnet_slp:
    pooling: slp
  slnet_rect:
    pooling: rect
  slnet_paper:
    experiment: slnet_paper
