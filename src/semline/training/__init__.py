"""Configuration, samples, losses, the Lightning loop and MLflow tracking."""
