"""Plane geometry on arrays of lines. Unless a frame is given, it is the unit square."""
