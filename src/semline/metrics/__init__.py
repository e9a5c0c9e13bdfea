"""Scores of lines, horizons and boundaries. Only `torch_metrics` needs torch."""
