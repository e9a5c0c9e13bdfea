_target_: my_parts.SmallTrunk
pretrained: false
width: 16
