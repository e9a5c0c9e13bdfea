_target_: torch.optim.Adam
lr: ${tuned.lr}
backbone_lr_factor: ${tuned.backbone_lr_factor} # semline's own key, for any optimiser
