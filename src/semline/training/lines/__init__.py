"""A line detector's way from a data set to its test scores, with its samples and losses."""
