_target_: torch.optim.AdamW
lr: ${tuned.lr}
backbone_lr_factor: ${tuned.backbone_lr_factor} # semline's own key, for any optimiser
betas: [0.9, 0.99]
weight_decay: ${tuned.weight_decay}
