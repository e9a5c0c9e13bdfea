# Of each pixel's logit against the share of labellers who drew a boundary there.
_target_: torch.nn.BCEWithLogitsLoss
