"""Patch EXIF, XMP and Photoshop's blocks in place, for one turn."""
