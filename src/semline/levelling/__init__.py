"""Which way is down in a photo, and turning it level."""

ESTIMATOR_VERSION = "3"  # changes whenever the same photo may get another decision
