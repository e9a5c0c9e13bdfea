# The rows of the SLNet paper's Table 1. Hyperparameters live in conf/; these keys are Hydra
# overrides. The top-level ones apply to every variant, and null keeps the choice made in conf/.
#   dvc exp run -S backbone=resnet18 -S +optim.lr=0.0003
data: sel
experiment: slnet
backbone: null
pooling: null
regression: null
trainer: null

variants:
  slnet: {}
  slnet_no_reg: { regression: false }
  slnet_slp: { pooling: slp }
  slnet_rect: { pooling: rect }
  slnet_paper: { experiment: slnet_paper } # the first row again, trained by the paper's recipe
