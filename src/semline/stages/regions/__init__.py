"""The stages of `pipelines/regions`."""
