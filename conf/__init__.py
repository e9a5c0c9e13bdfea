"""The Hydra configs, which ship in the wheel."""
