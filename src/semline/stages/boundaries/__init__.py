"""The stages of `pipelines/boundaries`."""
