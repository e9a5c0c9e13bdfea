"""One entry point for each DVC stage: `python src/stage.py STAGE VARIANT`."""
