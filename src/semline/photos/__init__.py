"""List, read, draw and warp photos."""
