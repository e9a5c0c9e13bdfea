_target_: semline.training.lines.grid_losses.GridLoss
heat: 0.2 # the weights of the five terms
primary: 0.5
offset: 2.0
level: 1.0
roll: 0.5
offset_beta: 0.1 # cells; where the offsets' smooth L1 loss turns linear
level_angles: [1.0, 2.5] # degrees; a label is level below the first, and sloped above the second
teacher_share: 0.75 # how much the teacher counts beside the labels
teacher_floor: 0.3 # a teacher's total heat below this means no line
teacher_sees_all: true # false: sideways and symmetrical views, which it may not know, keep their labels
