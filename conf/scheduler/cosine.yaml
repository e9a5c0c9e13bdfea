_target_: semline.training.optimiser.warm_cosine
warm_up: 0.05 # the share of the steps in which the rate rises
