_target_: my_model.Votes
width: 16
side: 32
