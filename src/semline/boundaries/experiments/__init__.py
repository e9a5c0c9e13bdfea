"""Fit and score boundary models in a pipeline, and test the paper's claim."""
