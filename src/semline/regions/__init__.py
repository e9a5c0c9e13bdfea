"""Merge a photo's segments into its few main regions, and name each with a WordNet sense."""
