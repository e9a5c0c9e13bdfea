"""Run a training with Lightning, and track it in MLflow, whatever its task."""
