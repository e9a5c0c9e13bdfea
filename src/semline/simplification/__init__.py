"""Reduce a photo to a few polygons, and encode those (SLNet's Section 5.3)."""
