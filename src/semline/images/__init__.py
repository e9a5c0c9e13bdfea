"""Finding, opening and saving photos."""
