_target_: albumentations.Compose
transforms: ${edges.recolour}
