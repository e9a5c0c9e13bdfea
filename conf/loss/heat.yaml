# Binary cross-entropy of each cell's logit against the true lines, smoothed by a Gaussian.
_target_: semline.training.lines.grid_losses.HeatLoss
