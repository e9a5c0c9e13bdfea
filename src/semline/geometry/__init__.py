"""Plane geometry of lines, cells and crops. Unless a frame is given, it is the unit square."""
