"""One entry point for each DVC stage: `python -m semline.stages.STAGE VARIANT`."""
