"""Data sets in their own layouts, read into plain records."""
