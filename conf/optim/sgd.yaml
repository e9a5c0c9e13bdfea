_target_: torch.optim.SGD
lr: ${tuned.lr}
backbone_lr_factor: ${tuned.backbone_lr_factor} # semline's own key, for any optimiser
momentum: 0.9
weight_decay: ${tuned.weight_decay}
