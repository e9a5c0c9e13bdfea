"""The stages of `pipelines/boundaries`: `python -m semline.stages.boundaries.STAGE [VARIANT]`."""
