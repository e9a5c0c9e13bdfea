_target_: my_model.Focal
gamma: 1.0
