"""Show results: comparisons, galleries, the report, the model card and MLflow's runs."""
