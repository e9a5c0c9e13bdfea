# The recipe's own list. Any of albumentations' transforms may take its place, or be in it.
_target_: albumentations.Compose
transforms: ${augment.recolour}
p: ${augment.colour}
