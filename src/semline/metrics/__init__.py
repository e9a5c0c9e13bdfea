"""Scores. Only `torch_metrics` needs torch."""
