"""Download data sets, read their own layouts into plain records, and split them."""
