_target_: torch.optim.lr_scheduler.StepLR
step_size: 2 # epochs
gamma: 0.1
