"""From a photo to its lines."""
