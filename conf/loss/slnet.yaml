_target_: semline.training.lines.slnet_losses.SLNetLoss
softness: 0.056 # above 0, a line's class falls with its distance, and is 1/2 at this one
regression: 0.3 # weights beside the classification loss
ranking: 0.1
offset_unit: ${head.offset_unit}
regresses: ${regression}
