"""Cut a photo into unnamed regions: edges, merging and adjacency."""
