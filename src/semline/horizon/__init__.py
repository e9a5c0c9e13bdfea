"""Find which way is down in a photo: the cues for gravity, their fusion, its fitting and scores."""

HORIZON_KINDS = ("visible", "geometric")  # here, as the command's help imports nothing slow
