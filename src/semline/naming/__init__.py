"""Name what a part of a photo shows, with a WordNet sense."""
