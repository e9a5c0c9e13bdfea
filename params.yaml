# The rows of Table 1, each as overrides of conf/.
variants:
  slnet: {}
  slnet_seed1: { seed: 1 }
  slnet_seed2: { seed: 2 }
  slnet_no_reg: { regression: false }
  slnet_slp: { pooling: slp }
  slnet_rect: { pooling: rect }
  slnet_paper: { experiment: slnet_paper }

# Any other key overrides conf/ for every row:
#   dvc exp run -S backbone=resnet18 -S +optim.lr=0.0003
data: sel
experiment: slnet
regression: null # as the experiment has it
hardware:
  keep_maps: true
