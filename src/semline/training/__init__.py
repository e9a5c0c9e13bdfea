"""Train a network with Hydra, Lightning and MLflow: settings, runs, the loop and tracking."""
