# Line pooling from the last layer alone.
defaults: [mlp, _self_]
scales: 1
