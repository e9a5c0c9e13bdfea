"""Decide whether to turn photos, frame them, and level a library with a page for review."""

ESTIMATOR_VERSION = "4"  # changes whenever the same photo may get another decision
